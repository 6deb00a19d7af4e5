package dev.offload.offloading.websocket;

import java.util.concurrent.atomic.AtomicBoolean;
import org.reactivestreams.Subscription;
import org.springframework.core.io.buffer.DefaultDataBufferFactory;
import org.springframework.web.reactive.socket.WebSocketMessage;
import org.springframework.web.reactive.socket.WebSocketSession;
import reactor.core.publisher.BaseSubscriber;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Sinks;

/**
 * Receives a session's messages from its first moment, one ahead of the handler's demand. A handler that subscribed from
 * its worker could be too late: Reactor Netty drops the messages of a closed connection that has no receiver, and joins
 * fragments only once it has one.
 */
final class InboundMessages extends BaseSubscriber<WebSocketMessage> {
    private final WebSocketSession session;
    private final Sinks.Many<WebSocketMessage> messages = Sinks.many().unicast().onBackpressureBuffer();
    private final AtomicBoolean claimed = new AtomicBoolean();
    private volatile boolean received;

    InboundMessages(WebSocketSession session) {
        this.session = session;
        session.receive().subscribe(this);
    }

    boolean hasReceived() {
        return received;
    }

    /** A second subscriber gets the server's own answer. */
    Flux<WebSocketMessage> receive() {
        return Flux.defer(() -> claimed.getAndSet(true)
                ? session.receive().map(InboundMessages::copy)
                : messages.asFlux().doOnRequest(this::request).doOnCancel(this::cancel));
    }

    /** Lets the server release the frames that nobody has asked for. Any earlier, it would close the connection. */
    void releaseIfUnreadAtClose() {
        if (!claimed.get()) {
            session.closeStatus().onErrorComplete().doOnTerminate(this::cancelIfUnread).subscribe();
        }
    }

    private void cancelIfUnread() {
        if (!claimed.getAndSet(true)) {
            cancel();
        }
    }

    @Override
    protected void hookOnSubscribe(Subscription subscription) {
        request(1);
    }

    @Override
    protected void hookOnNext(WebSocketMessage message) {
        received = true;
        messages.emitNext(copy(message), Sinks.EmitFailureHandler.FAIL_FAST);
    }

    /** The server reuses or releases a frame's buffer when {@code onNext} returns. */
    private static WebSocketMessage copy(WebSocketMessage message) {
        byte[] bytes = new byte[message.getPayload().readableByteCount()];
        message.getPayload().read(bytes);
        return new WebSocketMessage(message.getType(), DefaultDataBufferFactory.sharedInstance.wrap(bytes));
    }

    @Override
    protected void hookOnError(Throwable error) {
        messages.tryEmitError(error);
    }

    @Override
    protected void hookOnComplete() {
        messages.tryEmitComplete();
    }
}
