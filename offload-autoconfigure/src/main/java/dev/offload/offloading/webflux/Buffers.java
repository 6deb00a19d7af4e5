package dev.offload.offloading.webflux;

import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.core.io.buffer.DataBufferUtils;

final class Buffers {

    private Buffers() {}

    /** {@code DataBufferUtils::release} would link to the superclass that declares it, which Spring 6 lacks. */
    static void release(DataBuffer buffer) {
        DataBufferUtils.release(buffer);
    }
}
