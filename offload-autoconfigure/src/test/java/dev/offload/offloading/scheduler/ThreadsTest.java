package dev.offload.offloading.scheduler;

import static dev.offload.support.App.DEADLINE;
import static dev.offload.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offload.OffloadRejectedException;
import dev.offload.offloading.scheduler.Task.Kind;
import dev.offload.support.Rig;
import dev.offload.util.DaemonThreads;
import java.time.Duration;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ThreadsTest {

    private static final PoolSettings SETTINGS = Rig.settings("threads", 4, 10, null, false);

    @Test
    void idleThreadsRetireAndNewOnesStart() {
        Pool pool = new Pool(SETTINGS, DaemonThreads.numbered("offload-threads-", false), Duration.ofMillis(1));
        Thread first = runOn(pool);

        eventually(() -> assertThat(first.isAlive()).isFalse());

        assertThat(runOn(pool).getName()).isEqualTo("offload-threads-2");
        IntStream.range(0, 2_000).forEach(i -> runOn(pool));
        pool.stop();
    }

    @Test
    void threadInheritsNothingFromTheOneThatNeededIt() {
        InheritableThreadLocal<String> secret = new InheritableThreadLocal<>();
        secret.set("another request's");
        try (Rig rig = new Rig(1, 1)) {
            assertThat(rig.offload.call(secret::get).block(DEADLINE)).isNull();
        }
    }

    @Test
    void failureToStartAThreadCostsOneCall() {
        AtomicInteger failures = new AtomicInteger(3);
        ThreadFactory real = DaemonThreads.numbered("offload-threads-", false);
        Pool pool = new Pool(
                SETTINGS,
                work -> {
                    if (failures.getAndDecrement() > 0) {
                        throw new OutOfMemoryError("unable to create native thread");
                    }
                    return real.newThread(work);
                },
                DEADLINE);

        assertThatThrownBy(() -> pool.submit(new Probe(pool, Kind.RUNNABLE, null)))
                .isInstanceOf(OffloadRejectedException.class)
                .hasRootCauseInstanceOf(OutOfMemoryError.class);
        Probe call = new Probe(pool, Kind.CALL, null);
        pool.submit(call);
        assertThat(call.rejections).hasSize(1);
        assertThat(pool.active()).isZero();

        Probe continuation = new Probe(pool, Kind.CONTINUATION, null);
        continuation.gate.open();
        pool.submit(continuation);
        assertThat(continuation.ranOn).succeedsWithin(DEADLINE);
        pool.stop();
    }

    private static Thread runOn(Pool pool) {
        Probe probe = new Probe(pool, Kind.CALL, null);
        probe.gate.open();
        pool.submit(probe);
        return probe.ranOn.orTimeout(DEADLINE.toSeconds(), TimeUnit.SECONDS).join();
    }
}
