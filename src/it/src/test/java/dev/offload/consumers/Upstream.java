package dev.offload.consumers;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;

/** The slow service that the consumers call: a latch that works across JVMs, and while one of them shuts down. */
final class Upstream implements AutoCloseable {

    private final ServerSocket server = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final List<Socket> held = new ArrayList<>();

    Upstream() throws IOException {
        server.setSoTimeout((int) Consumer.DEADLINE.toMillis());
    }

    /** {@code path}, with the parameter that makes its handler call here. */
    String via(String path) {
        return path + "?port=" + server.getLocalPort();
    }

    /** Waits until this many more calls are blocked. */
    void hold(int calls) throws IOException {
        for (int i = 0; i < calls; i++) {
            held.add(server.accept());
        }
    }

    void release() throws IOException {
        for (Socket call : held) {
            call.close();
        }
        held.clear();
    }

    /** Releases the calls that are held, and this many more as they come. */
    void releaseAnd(int calls) throws IOException {
        release();
        for (int i = 0; i < calls; i++) {
            server.accept().close();
        }
    }

    @Override
    public void close() throws IOException {
        release();
        server.close();
    }
}
