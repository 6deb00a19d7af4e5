package dev.offload.offloading.call;

import dev.offload.support.Rig;
import dev.offload.support.Tck;
import java.io.IOException;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class ReactiveStreamsTckTest {

    private final Rig rig = new Rig(4, 100);

    @AfterEach
    void stop() {
        rig.close();
    }

    @TestFactory
    Stream<DynamicTest> stream() {
        return Tck.verify(
                Long.MAX_VALUE - 1,
                count -> rig.offload.stream(() -> LongStream.range(0, count).boxed()),
                rig.offload.stream(() -> {
                    throw new IOException();
                }));
    }

    @TestFactory
    Stream<DynamicTest> call() {
        return Tck.verify(1, count -> rig.offload.call(() -> count == 0 ? null : 1L), rig.offload.stream(() -> {
            throw new IOException();
        }));
    }
}
