package dev.offload.offloading.websocket;

import dev.offload.support.App;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** The JDK's WebSocket client. It reports a close as the message {@code closed 1000}. */
final class Client implements WebSocket.Listener, AutoCloseable {
    private static final HttpClient HTTP = HttpClient.newHttpClient();

    final CompletableFuture<String> first = new CompletableFuture<>();
    final WebSocket socket;
    private final BlockingQueue<String> received = new LinkedBlockingQueue<>();
    private final StringBuilder partial = new StringBuilder();

    /** It reads nothing until it is asked to. */
    Client(App app, String path, String requestId, String... headers) {
        WebSocket.Builder builder = HTTP.newWebSocketBuilder()
                .subprotocols("chat")
                .header("X-Request-Id", requestId)
                .header("Accept-Language", "fr");
        for (int i = 0; i < headers.length; i += 2) {
            builder.header(headers[i], headers[i + 1]);
        }
        socket = builder.buildAsync(URI.create("ws://127.0.0.1:" + app.port() + path), this)
                .join();
    }

    Client read() {
        socket.request(Long.MAX_VALUE);
        return this;
    }

    Client send(String message) {
        socket.sendText(message, true).join();
        return this;
    }

    void leave() {
        socket.sendClose(WebSocket.NORMAL_CLOSURE, "").join();
    }

    String next() throws InterruptedException {
        return Objects.requireNonNull(received.poll(App.DEADLINE.toSeconds(), TimeUnit.SECONDS), "no message came");
    }

    @Override
    public void onOpen(WebSocket opened) {}

    @Override
    public CompletionStage<?> onText(WebSocket from, CharSequence text, boolean last) {
        partial.append(text);
        if (last) {
            add(partial.toString());
            partial.setLength(0);
        }
        return null;
    }

    @Override
    public CompletionStage<?> onBinary(WebSocket from, ByteBuffer data, boolean last) {
        return onText(from, StandardCharsets.UTF_8.decode(data), last);
    }

    @Override
    public CompletionStage<?> onClose(WebSocket from, int status, String reason) {
        add("closed " + status);
        return null;
    }

    private void add(String message) {
        received.add(message);
        first.complete(message);
    }

    @Override
    public void close() {
        socket.abort();
    }
}
