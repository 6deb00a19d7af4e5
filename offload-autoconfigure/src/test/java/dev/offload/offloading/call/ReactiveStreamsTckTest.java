package dev.offload.offloading.call;

import dev.offload.support.Rig;
import dev.offload.support.Tck;
import java.io.IOException;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import reactor.core.publisher.Mono;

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

    /** Work that fails runs only once it is requested, and the TCK requests nothing, so this call is rejected. */
    @TestFactory
    Stream<DynamicTest> call() {
        rig.pools.find("other").stop();
        return Tck.verify(
                1,
                count -> rig.offload.call(() -> count == 0 ? null : 1L),
                rig.offload.on("other").call(() -> 1L));
    }

    @TestFactory
    Stream<DynamicTest> monoMethod() {
        return Tck.verify(
                1,
                count -> rig.within("method", count == 0 ? Mono.empty() : Mono.just(1L)),
                rig.within("method", Mono.<Long>error(new IOException())));
    }
}
