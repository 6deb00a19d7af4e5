package dev.offload.offloading.webflux;

import dev.offload.offloading.call.Call;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.reactivestreams.Publisher;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.core.io.buffer.DataBufferFactory;
import org.springframework.http.ZeroCopyHttpOutputMessage;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.http.server.reactive.ServerHttpResponseDecorator;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Produces and encodes a streamed body on the handler's scheduler, although the server asks for it from its loop. */
class OffloadedResponse extends ServerHttpResponseDecorator {

    private final Call call;
    private final ServerSupport server;

    private OffloadedResponse(ServerHttpResponse response, Call call, ServerSupport server) {
        super(response);
        this.call = call;
        this.server = server;
    }

    static OffloadedResponse of(ServerHttpResponse response, Call call, ServerSupport server) {
        return response instanceof ZeroCopyHttpOutputMessage
                ? new ZeroCopy(response, call, server)
                : new OffloadedResponse(response, call, server);
    }

    @Override
    public DataBufferFactory bufferFactory() {
        return server.workerBuffers(super.bufferFactory());
    }

    @Override
    public Mono<Void> writeWith(Publisher<? extends DataBuffer> body) {
        // A Mono is subscribed to here and now, and lets the server send headers and body in one write.
        return super.writeWith(
                body instanceof Mono<? extends DataBuffer> one
                        ? one.doOnSuccess(buffer -> call.finishing())
                        : batched(body));
    }

    /** The handler's own actions may block, and the server may commit from its loop. */
    @Override
    public void beforeCommit(Supplier<? extends Mono<Void>> action) {
        super.beforeCommit(() -> call.continueMono(action));
    }

    @Override
    public Mono<Void> writeAndFlushWith(Publisher<? extends Publisher<? extends DataBuffer>> groups) {
        // An empty group still flushes, which is how a stream sends its headers early.
        Mono<DataBuffer> nothing = Mono.fromSupplier(() -> bufferFactory().wrap(new byte[0]));
        // concatMap asks for its first group before it notes the demand for that group's buffers, which would then wait
        // until the source returns. Behind an empty source, the groups are subscribed to after both.
        Flux<DataBuffer> body = Flux.<Publisher<? extends DataBuffer>>empty()
                .switchIfEmpty(groups)
                .concatMap(group -> Flux.<DataBuffer>from(group).switchIfEmpty(nothing));
        return super.writeAndFlushWith(
                batched(body).map(batch -> Flux.just(batch).doOnDiscard(DataBuffer.class, DataBuffers::release)));
    }

    private Flux<DataBuffer> batched(Publisher<? extends DataBuffer> body) {
        return new Flux<>() {
            @Override
            public void subscribe(CoreSubscriber<? super DataBuffer> actual) {
                Executor whenWritable = server.whenWritable(getDelegate());
                call.subscribe(
                        Flux.<DataBuffer>from(body).doOnComplete(call::finishing),
                        new CoalescingSubscriber(actual, bufferFactory(), call.timer(), whenWritable),
                        DataBuffers::release);
            }
        };
    }

    private static final class ZeroCopy extends OffloadedResponse implements ZeroCopyDecorator {

        ZeroCopy(ServerHttpResponse response, Call call, ServerSupport server) {
            super(response, call, server);
        }
    }
}
