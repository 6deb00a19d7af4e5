package dev.offload.offloading.websocket;

import dev.offload.offloading.call.Call;
import dev.offload.offloading.context.Caller;
import dev.offload.offloading.webflux.ServerSupport;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.function.Function;
import org.reactivestreams.Publisher;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.core.io.buffer.DataBufferFactory;
import org.springframework.web.reactive.socket.CloseStatus;
import org.springframework.web.reactive.socket.HandshakeInfo;
import org.springframework.web.reactive.socket.WebSocketMessage;
import org.springframework.web.reactive.socket.WebSocketSession;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.util.context.ContextView;

/**
 * A session whose signals reach its handler as part of the session's call. Applications keep sessions to send to them
 * from elsewhere, and such a subscriber keeps its own thread and context.
 */
final class OffloadedSession implements WebSocketSession {
    private final WebSocketSession delegate;
    private final InboundMessages inbound;
    private final Call call;
    private final DataBufferFactory buffers;

    OffloadedSession(WebSocketSession delegate, InboundMessages inbound, Call call, ServerSupport server) {
        this.delegate = delegate;
        this.inbound = inbound;
        this.call = call;
        this.buffers = server.workerBuffers(delegate.bufferFactory());
    }

    @Override
    public Flux<WebSocketMessage> receive() {
        return Flux.deferContextual(
                subscriber -> isOwn(subscriber) ? call.publish(inbound.receive()) : inbound.receive());
    }

    @Override
    public Mono<Void> send(Publisher<WebSocketMessage> messages) {
        return Mono.deferContextual(subscriber ->
                isOwn(subscriber) ? call.publish(delegate.send(produce(messages))) : delegate.send(messages));
    }

    /** On the loop, the server's cancellation would come before that error. Here it is later, and both would be logged. */
    private Flux<WebSocketMessage> produce(Publisher<WebSocketMessage> messages) {
        return call.continueFlux(() -> Flux.from(messages).onErrorComplete(inbound::isDisconnection));
    }

    @Override
    public Mono<Void> close(CloseStatus status) {
        return publish(delegate.close(status));
    }

    @Override
    public Mono<CloseStatus> closeStatus() {
        return publish(delegate.closeStatus());
    }

    private <T> Mono<T> publish(Mono<T> signal) {
        return Mono.deferContextual(subscriber -> isOwn(subscriber) ? call.publish(signal) : signal);
    }

    /** After a plain {@code subscribe()}, only the thread tells whom the subscriber works for. */
    private boolean isOwn(ContextView subscriber) {
        Caller known = Caller.of(subscriber);
        Caller caller = known != null ? known : Caller.current();
        return caller != null
                && (caller.owner() == call || (caller.request() != null && caller.request() == call.request()));
    }

    @Override
    public DataBufferFactory bufferFactory() {
        return buffers;
    }

    @Override
    public WebSocketMessage textMessage(String payload) {
        return new WebSocketMessage(WebSocketMessage.Type.TEXT, buffers.wrap(payload.getBytes(StandardCharsets.UTF_8)));
    }

    @Override
    public WebSocketMessage binaryMessage(Function<DataBufferFactory, DataBuffer> payload) {
        return new WebSocketMessage(WebSocketMessage.Type.BINARY, payload.apply(buffers));
    }

    @Override
    public WebSocketMessage pingMessage(Function<DataBufferFactory, DataBuffer> payload) {
        return new WebSocketMessage(WebSocketMessage.Type.PING, payload.apply(buffers));
    }

    @Override
    public WebSocketMessage pongMessage(Function<DataBufferFactory, DataBuffer> payload) {
        return new WebSocketMessage(WebSocketMessage.Type.PONG, payload.apply(buffers));
    }

    @Override
    public String getId() {
        return delegate.getId();
    }

    @Override
    public HandshakeInfo getHandshakeInfo() {
        return delegate.getHandshakeInfo();
    }

    @Override
    public Map<String, Object> getAttributes() {
        return delegate.getAttributes();
    }

    @Override
    public boolean isOpen() {
        return delegate.isOpen();
    }

    @Override
    public String toString() {
        return delegate.toString();
    }
}
