package dev.offload.offloading.scheduler;

import static dev.offload.support.App.DEADLINE;
import static dev.offload.support.Rig.assertRejected;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offload.OffloadRejectedException;
import dev.offload.OffloadRejectedException.Reason;
import dev.offload.support.Rig;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.test.StepVerifier;

@ExtendWith(OutputCaptureExtension.class)
class AdmissionTest {

    @Test
    void threadsStartUpToTheLimitBeforeAnythingQueues() {
        try (Rig rig = new Rig(32, 10)) {
            rig.occupy(32);
            assertThat(rig.pool.queued()).isZero();

            CompletableFuture<String> next = rig.offload.call(() -> "next").toFuture();

            assertThat(rig.pool.active()).isEqualTo(32);
            assertThat(rig.pool.queued()).isOne();
            rig.gate.open();
            assertThat(next).succeedsWithin(DEADLINE);
        }
    }

    @Test
    void shortTasksNeverWaitBehindALongOneWhileAThreadIsFree() {
        try (Rig rig = new Rig(2, 100)) {
            rig.occupy(1);

            assertThat(Flux.range(0, 10)
                            .flatMap(i -> rig.offload.call(() -> i))
                            .count()
                            .block(DEADLINE))
                    .isEqualTo(10);
        }
    }

    @Test
    void fullQueueRefusesAtOnceAndRecovers(CapturedOutput log) {
        try (Rig rig = new Rig(1, 1)) {
            rig.occupy(1);
            CompletableFuture<String> queued = rig.offload.call(() -> "queued").toFuture();
            AtomicInteger ran = new AtomicInteger();

            for (int i = 0; i < 100; i++) {
                CompletableFuture<?> rejected =
                        rig.offload.call(ran::incrementAndGet).toFuture();
                assertThat(rejected).isDone();
                assertRejected(rejected, Reason.QUEUE_FULL);
            }
            assertThatThrownBy(() -> rig.offload.executor().execute(ran::incrementAndGet))
                    .isInstanceOf(OffloadRejectedException.class)
                    .hasMessageContaining("'test'");

            rig.gate.open();
            assertThat(queued).succeedsWithin(DEADLINE);
            assertThat(rig.offload.call(ran::get).block(DEADLINE)).isZero();
            assertThat(log.getAll())
                    .containsOnlyOnce("rejected a call")
                    .contains("1 threads", "queue of 1", "offload.schedulers.test.queue-capacity");
        }
    }

    @Test
    void callerWhoComesStraightBackIsNotRefusedForItsOwnLastCall() {
        try (Rig rig = new Rig(1, 0)) {
            for (int i = 0; i < 20_000; i++) {
                assertThat(rig.offload.call(() -> "again").block(DEADLINE)).isEqualTo("again");
            }
        }
    }

    @Test
    void queuedCallNeverRunsAfterItsCallerGivesUp() {
        try (Rig rig = new Rig(1, 1_000)) {
            rig.occupy(1);
            AtomicInteger ran = new AtomicInteger();
            List<Disposable> callers = IntStream.range(0, 1_000)
                    .mapToObj(i -> rig.offload.run(ran::incrementAndGet).subscribe())
                    .toList();

            callers.forEach(Disposable::dispose);

            assertThat(rig.pool.queued()).isZero();
            assertThat(rig.cancellations).hasSize(1_000).containsOnly(false);
            rig.gate.open();
            assertThat(rig.offload.call(ran::get).block(DEADLINE)).isZero();
        }
    }

    @Test
    void runningTaskKeepsASharedChannelOpenAfterItsCallerGivesUp(@TempDir Path folder) throws IOException {
        try (Rig rig = new Rig(1, 1);
                FileChannel shared = FileChannel.open(Files.writeString(folder.resolve("f"), "data"))) {
            CompletableFuture<Integer> discarded = new CompletableFuture<>();
            Disposable caller = rig.offload
                    .call(() -> {
                        rig.gate.pass();
                        return shared.read(ByteBuffer.allocate(8));
                    })
                    .doOnDiscard(Integer.class, discarded::complete)
                    .subscribe();
            rig.gate.awaitArrivals(1);

            caller.dispose();
            rig.gate.open();

            assertThat(discarded).succeedsWithin(DEADLINE).isEqualTo(4);
            assertThat(shared.isOpen()).isTrue();
            assertThat(rig.cancellations).containsExactly(true);
        }
    }

    @Test
    void errorAfterTheCallerHasLeftIsLoggedOnce(CapturedOutput log) {
        try (Rig rig = new Rig(1, 1)) {
            Disposable caller = rig.offload
                    .call(() -> {
                        rig.gate.pass();
                        throw new IOException("nobody is listening");
                    })
                    .subscribe();
            rig.gate.awaitArrivals(1);

            caller.dispose();
            rig.gate.open();

            rig.awaitIdle();
            assertThat(log.getAll()).containsOnlyOnce("IOException: nobody is listening");
        }
    }

    @Test
    void interruptOnCancelReachesThatTaskAndNoOther() {
        try (Rig rig = new Rig(1, 1, null, true)) {
            CompletableFuture<String> held = rig.occupy(1).get(0);
            CompletableFuture<Boolean> next = rig.offload
                    .call(() -> Thread.currentThread().isInterrupted())
                    .toFuture();

            held.cancel(false);

            assertThat(next).succeedsWithin(Duration.ofSeconds(10)).isEqualTo(false);
        }
    }

    @Test
    void callIsRejectedWhenItsTimeIsUpButACommandIsKept() {
        try (Rig rig = new Rig(1, 10, Duration.ofMillis(30), false)) {
            rig.occupy(1);
            CompletableFuture<String> command = CompletableFuture.supplyAsync(() -> "kept", rig.offload.executor());
            AtomicInteger ran = new AtomicInteger();

            for (int i = 0; i < 2; i++) {
                long start = System.nanoTime();
                assertRejected(rig.offload.call(ran::incrementAndGet).toFuture(), Reason.WAIT_EXCEEDED);
                assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThanOrEqualTo(Duration.ofMillis(30));
            }

            assertThat(rig.pool.queued()).isOne();
            rig.gate.open();
            assertThat(command).succeedsWithin(DEADLINE).isEqualTo("kept");
            assertThat(ran).hasValue(0);
        }
    }

    @Test
    void errorOrALeftoverInterruptCostsOneCall() {
        try (Rig rig = new Rig(1, 10)) {
            String thread =
                    rig.offload.call(() -> Thread.currentThread().getName()).block(DEADLINE);

            StepVerifier.create(rig.offload.run(() -> {
                        throw new StackOverflowError();
                    }))
                    .expectError(StackOverflowError.class)
                    .verify(DEADLINE);
            StepVerifier.create(rig.offload.stream(() -> Stream.of(1).map(i -> {
                        throw new NoClassDefFoundError();
                    })))
                    .expectError(NoClassDefFoundError.class)
                    .verify(DEADLINE);
            rig.offload.executor().execute(() -> {
                throw new OutOfMemoryError("pretended");
            });
            rig.offload.run(() -> Thread.currentThread().interrupt()).block(DEADLINE);

            assertThat(rig.offload
                            .call(() -> Thread.currentThread().getName() + Thread.interrupted())
                            .block(DEADLINE))
                    .isEqualTo(thread + false);
        }
    }
}
