package dev.offload.offloading.webflux;

import dev.offload.offloading.call.Call;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.core.io.buffer.DataBufferUtils;
import org.springframework.core.io.buffer.DefaultDataBufferFactory;
import org.springframework.core.io.buffer.PooledDataBuffer;
import reactor.core.publisher.Flux;

/** Buffers that cross threads, and so may be left over when their subscriber cancels. */
final class DataBuffers {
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
    static <T> Flux<T> publish(Call call, Flux<T> source) {
        return call.publish(source.map(DataBuffers::unpooled));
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
