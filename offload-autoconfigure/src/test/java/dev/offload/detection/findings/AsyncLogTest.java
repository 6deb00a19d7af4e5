package dev.offload.detection.findings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.support.App;
import dev.offload.util.DaemonThreads;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.slf4j.helpers.NOPLogger;

class AsyncLogTest {
    /** BlockHound reports a call just before its thread parks. If reporting took the permit, nothing would wake it. */
    @Test
    void submittingLeavesTheThreadsWakeUpInPlace() {
        try (AsyncLog log = new AsyncLog(NOPLogger.NOP_LOGGER, "test-log")) {
            Runnable reporter = () -> {
                for (int i = 0; i < 20_000; i++) {
                    LockSupport.unpark(Thread.currentThread());
                    log.submit(logger -> {});
                    LockSupport.park();
                }
            };
            CompletableFuture<?>[] threads = Stream.generate(() -> CompletableFuture.runAsync(
                            reporter,
                            work -> DaemonThreads.named("reporter")
                                    .newThread(work)
                                    .start()))
                    .limit(8)
                    .toArray(CompletableFuture[]::new);

            assertThat(CompletableFuture.allOf(threads)).succeedsWithin(App.DEADLINE);
        }
    }

    @Test
    void messagesKeepTheirOrderPastOneThatFailsAndCloseWaitsForThem() {
        List<Integer> written = new CopyOnWriteArrayList<>();
        try (AsyncLog log = new AsyncLog(NOPLogger.NOP_LOGGER, "test-log")) {
            log.submit(logger -> {
                throw new IllegalStateException();
            });
            IntStream.range(0, 100).forEach(n -> log.submit(logger -> written.add(n)));
        }
        assertThat(written).hasSize(100).isSorted();
    }
}
