package dev.offload.offloading.websocket;

import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscription;
import org.springframework.core.io.buffer.DefaultDataBufferFactory;
import org.springframework.web.reactive.socket.WebSocketMessage;
import org.springframework.web.reactive.socket.WebSocketSession;
import reactor.core.publisher.BaseSubscriber;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Sinks;

/**
 * Receives a session's messages from its first moment, one ahead of the handler's demand. A handler that subscribed from
 * its worker could be too late: Reactor Netty joins fragments only once it has a receiver, and drops the messages that
 * have not been asked for when the connection closes.
 */
final class InboundMessages extends BaseSubscriber<WebSocketMessage> {
    private final WebSocketSession session;
    private final Sinks.Many<WebSocketMessage> messages = Sinks.many().unicast().onBackpressureBuffer();
    private final AtomicBoolean claimed = new AtomicBoolean();
    private final AtomicLong received = new AtomicLong();
    private volatile boolean closed;
    private volatile @Nullable Throwable failure;

    InboundMessages(WebSocketSession session) {
        this.session = session;
        session.receive().subscribe(this);
        session.closeStatus()
                .onErrorComplete()
                .doOnTerminate(this::takeWhatHasBeenRead)
                .subscribe();
    }

    boolean hasReceived() {
        return received.get() > 0;
    }

    /** Whether this is the error with which the server reported that the connection is gone. */
    boolean isDisconnection(Throwable error) {
        return closed && error == failure;
    }

    /** A second subscriber gets the server's own answer. */
    Flux<WebSocketMessage> receive() {
        return Flux.defer(() -> claimed.getAndSet(true)
                ? session.receive().map(InboundMessages::copy)
                : messages.asFlux().doOnRequest(this::request).doOnCancel(this::cancelIfOpen));
    }

    /** Unbounded demand would let a client that ignores our close frame fill the heap. */
    private void takeWhatHasBeenRead() {
        closed = true;
        long before;
        do {
            before = received.get();
            request(1);
        } while (received.get() > before);
    }

    /** Reactor Netty answers a cancellation with a close frame, and fails if the connection is gone. */
    private void cancelIfOpen() {
        if (!closed) {
            cancel();
        }
    }

    @Override
    protected void hookOnSubscribe(Subscription subscription) {
        request(1);
    }

    @Override
    protected void hookOnNext(WebSocketMessage message) {
        received.incrementAndGet();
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
        failure = error;
        messages.tryEmitError(error);
    }

    @Override
    protected void hookOnComplete() {
        messages.tryEmitComplete();
    }
}
