package dev.offload.web;

import dev.offload.hop.Call;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.reactivestreams.Publisher;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.core.io.buffer.DataBufferFactory;
import org.springframework.http.ZeroCopyHttpOutputMessage;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.http.server.reactive.ServerHttpResponseDecorator;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Produces and encodes a streamed body on the handler's scheduler, although the server asks for it from its loop. */
class OffloadedResponse extends ServerHttpResponseDecorator {

    private final Call call;
    private final ServerLoop loop;

    private OffloadedResponse(ServerHttpResponse response, Call call) {
        super(response);
        this.call = call;
        this.loop = ServerLoop.of(response);
    }

    static OffloadedResponse of(ServerHttpResponse response, Call call) {
        return response instanceof ZeroCopyHttpOutputMessage
                ? new ZeroCopy(response, call)
                : new OffloadedResponse(response, call);
    }

    @Override
    public DataBufferFactory bufferFactory() {
        return loop.buffers(super.bufferFactory());
    }

    @Override
    public Mono<Void> writeWith(Publisher<? extends DataBuffer> body) {
        if (!(body instanceof Mono<? extends DataBuffer> single)) {
            return super.writeWith(batched(body));
        }
        // It stays a Mono, which lets the server send headers and body in one write.
        return single.doOnError(error -> getHeaders().clearContentHeaders())
                .flatMap(buffer -> loop.comeBack(() -> super.writeWith(Mono.just(buffer))));
    }

    @Override
    public Mono<Void> setComplete() {
        return loop.comeBack(() -> Mono.defer(super::setComplete));
    }

    /** The handler's own actions may block. Those of filters run where they would without the annotation. */
    @Override
    public void beforeCommit(Supplier<? extends Mono<Void>> action) {
        super.beforeCommit(() -> call.resume(action).then(backOnLoop()));
    }

    /** Completes on the server's thread, where whatever is left of the response is then sent. */
    Mono<Void> backOnLoop() {
        return loop.comeBack(Mono::empty);
    }

    @Override
    public Mono<Void> writeAndFlushWith(Publisher<? extends Publisher<? extends DataBuffer>> groups) {
        // An empty group still flushes, which is how a stream sends its headers early.
        Mono<DataBuffer> nothing = Mono.fromSupplier(() -> bufferFactory().wrap(new byte[0]));
        Flux<DataBuffer> body = Flux.from(groups)
                .concatMap(group -> Flux.<DataBuffer>from(group).switchIfEmpty(nothing));
        return super.writeAndFlushWith(
                batched(body).map(batch -> Flux.just(batch).doOnDiscard(DataBuffer.class, Buffers::release)));
    }

    private Flux<DataBuffer> batched(Publisher<? extends DataBuffer> body) {
        return Batches.of(call.resumeMany(() -> body, Buffers::release), bufferFactory(), call.timer());
    }

    private static final class ZeroCopy extends OffloadedResponse implements ZeroCopyHttpOutputMessage {

        ZeroCopy(ServerHttpResponse response, Call call) {
            super(response, call);
        }

        @Override
        public Mono<Void> writeWith(Path file, long position, long count) {
            return ((ZeroCopyHttpOutputMessage) getDelegate()).writeWith(file, position, count);
        }
    }
}
