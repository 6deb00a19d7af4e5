package dev.offload.web;

import dev.offload.hop.Call;
import io.netty.buffer.UnpooledByteBufAllocator;
import java.nio.file.Path;
import org.reactivestreams.Publisher;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.core.io.buffer.DataBufferFactory;
import org.springframework.core.io.buffer.NettyDataBufferFactory;
import org.springframework.http.ZeroCopyHttpOutputMessage;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.http.server.reactive.ServerHttpResponseDecorator;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Produces and encodes a streamed body on the handler's scheduler, although the server asks for it from its loop. */
class OffloadedResponse extends ServerHttpResponseDecorator {

    private final Call call;

    private OffloadedResponse(ServerHttpResponse response, Call call) {
        super(response);
        this.call = call;
    }

    static OffloadedResponse of(ServerHttpResponse response, Call call) {
        return response instanceof ZeroCopyHttpOutputMessage
                ? new ZeroCopy(response, call)
                : new OffloadedResponse(response, call);
    }

    @Override
    public DataBufferFactory bufferFactory() {
        DataBufferFactory servers = super.bufferFactory();
        return servers instanceof NettyDataBufferFactory ? Heap.BUFFERS : servers;
    }

    @Override
    public Mono<Void> writeWith(Publisher<? extends DataBuffer> body) {
        // A Mono is subscribed to here and now, and lets the server send headers and body in one write.
        return super.writeWith(body instanceof Mono ? body : batched(body));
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

    /**
     * When a client leaves while another thread is encoding, Spring and Reactor Netty can drop a buffer without releasing
     * it. These need no release, and Netty's pools have no cache for a worker thread anyway.
     */
    private static final class Heap {
        static final DataBufferFactory BUFFERS = new NettyDataBufferFactory(new UnpooledByteBufAllocator(false, true));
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
