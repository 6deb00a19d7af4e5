package dev.offload.support;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;

/** A client that can send a body late, read slowly or hang up. */
public final class RawClient implements AutoCloseable {

    private final Socket socket;

    /** Sends the request line and headers, which are names and values in turn. */
    public RawClient(App app, String request, String... headers) throws IOException {
        socket = new Socket(InetAddress.getLoopbackAddress(), app.port());
        socket.setSoTimeout((int) App.DEADLINE.toMillis());
        StringBuilder head = new StringBuilder(request + " HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n");
        for (int i = 0; i < headers.length; i += 2) {
            head.append(headers[i]).append(": ").append(headers[i + 1]).append("\r\n");
        }
        send(head + "\r\n");
    }

    public void send(String text) throws IOException {
        socket.getOutputStream().write(text.getBytes(StandardCharsets.UTF_8));
    }

    public String readAll() throws IOException {
        return new String(socket.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    }

    /** Returns what has come, once it ends with this text. */
    public String readUntil(String text) throws IOException {
        StringBuilder read = new StringBuilder();
        InputStream in = socket.getInputStream();
        while (read.indexOf(text, Math.max(0, read.length() - text.length())) < 0) {
            int next = in.read();
            if (next < 0) {
                throw new AssertionError("The response ended without '" + text + "':\n" + read);
            }
            read.append((char) next);
        }
        return read.toString();
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
