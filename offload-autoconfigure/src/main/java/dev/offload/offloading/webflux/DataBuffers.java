package dev.offload.offloading.webflux;

import dev.offload.offloading.call.Call;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.core.io.buffer.DataBufferUtils;
import reactor.core.publisher.Flux;

/** Buffers that cross threads, and so may be left over when their subscriber cancels. */
final class DataBuffers {
    private DataBuffers() {}

    /** {@code DataBufferUtils::release} would link to the superclass that declares it, which Spring 6 lacks. */
    static void release(DataBuffer buffer) {
        DataBufferUtils.release(buffer);
    }

    /** As {@link Call#publish(Flux)}, for elements that may be buffers. */
    static <T> Flux<T> publish(Call call, Flux<T> source) {
        return call.publish(source).doOnDiscard(DataBuffer.class, DataBuffers::release);
    }
}
