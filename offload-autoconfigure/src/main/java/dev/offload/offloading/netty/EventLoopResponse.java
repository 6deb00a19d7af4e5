package dev.offload.offloading.netty;

import dev.offload.offloading.webflux.ZeroCopyDecorator;
import java.util.function.Function;
import java.util.function.Supplier;
import org.reactivestreams.Publisher;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.http.ZeroCopyHttpOutputMessage;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.http.server.reactive.ServerHttpResponseDecorator;
import reactor.core.publisher.Mono;

/** A response that is ended on its event loop, whichever thread writes it. A streamed one ends there anyway. */
class EventLoopResponse extends ServerHttpResponseDecorator {

    private final Function<Supplier<Mono<Void>>, Mono<Void>> onLoop;

    private EventLoopResponse(ServerHttpResponse response, Function<Supplier<Mono<Void>>, Mono<Void>> onLoop) {
        super(response);
        this.onLoop = onLoop;
    }

    static EventLoopResponse of(ServerHttpResponse response, Function<Supplier<Mono<Void>>, Mono<Void>> onLoop) {
        return response instanceof ZeroCopyHttpOutputMessage
                ? new ZeroCopy(response, onLoop)
                : new EventLoopResponse(response, onLoop);
    }

    @Override
    public Mono<Void> writeWith(Publisher<? extends DataBuffer> body) {
        return body instanceof Mono<? extends DataBuffer> single
                ? single.doOnError(error -> getHeaders().clearContentHeaders())
                        .flatMap(buffer -> onLoop.apply(() -> super.writeWith(Mono.just(buffer))))
                : super.writeWith(body);
    }

    /** The response is written on the thread on which its last action completes. */
    @Override
    public void beforeCommit(Supplier<? extends Mono<Void>> action) {
        super.beforeCommit(() -> action.get().then(onLoop.apply(Mono::empty)));
    }

    @Override
    public Mono<Void> setComplete() {
        return onLoop.apply(super::setComplete);
    }

    private static final class ZeroCopy extends EventLoopResponse implements ZeroCopyDecorator {
        ZeroCopy(ServerHttpResponse response, Function<Supplier<Mono<Void>>, Mono<Void>> onLoop) {
            super(response, onLoop);
        }
    }
}
