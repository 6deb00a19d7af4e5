package dev.offload.offloading.webflux;

import dev.offload.offloading.call.Call;
import java.util.concurrent.CancellationException;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.core.io.buffer.DataBufferUtils;
import org.springframework.core.io.buffer.DefaultDataBufferFactory;
import org.springframework.core.io.buffer.PooledDataBuffer;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Buffers that cross threads, and so may be left over when their subscriber cancels. */
public final class DataBuffers {
    private DataBuffers() {}

    /** {@code DataBufferUtils::release} would link to the superclass that declares it, which Spring 6 lacks. */
    static void release(DataBuffer buffer) {
        DataBufferUtils.release(buffer);
    }

    /**
     * As {@link Call#publish(Flux)}, for elements that may be buffers. A pooled one is copied to the heap before it
     * leaves its thread, where it needs no release: decoders lose buffers, or release them twice, when a cancellation
     * races with them, and a discard hook of ours would run in addition to theirs.
     */
    public static <T> Flux<T> publish(Call call, Flux<T> source) {
        return call.publish(source.map(DataBuffers::unpooled));
    }

    /**
     * As {@link #publish}, for the server's own body, which fails once the call is cancelled. The server would call a
     * body that it has discarded empty, and would keep its buffers if a decoder did not pass the cancellation on.
     */
    static Flux<DataBuffer> publishBody(Call call, Flux<DataBuffer> body) {

        Mono<DataBuffer> ending = Mono.defer(() -> call.isCancelled()
                ? Mono.error(new CancellationException("The request was cancelled before its body was read"))
                : Mono.empty());
        return call.publishBody(body.map(DataBuffers::unpooled).takeUntilOther(call.cancellation()))
                .onErrorComplete(error -> call.isCancelled())
                .concatWith(ending);
    }

    @SuppressWarnings("unchecked")
    private static <T> T unpooled(T element) {
        if (!(element instanceof PooledDataBuffer pooled)) {
            return element;
        }
        try {
            byte[] bytes = new byte[pooled.readableByteCount()];
            pooled.read(bytes);
            return (T) DefaultDataBufferFactory.sharedInstance.wrap(bytes);
        } finally {
            release(pooled);
        }
    }
}
