package dev.offload.offloading.scheduler;

import static dev.offload.support.App.DEADLINE;
import static dev.offload.support.Eventually.eventually;
import static dev.offload.support.Rig.assertRejected;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offload.OffloadRejectedException.Reason;
import dev.offload.support.FakeRequest;
import dev.offload.support.Rig;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.test.StepVerifier;

@ExtendWith(OutputCaptureExtension.class)
class ShutdownTest {

    @Test
    void admittedWorkFinishesAndMayStillCallAnyScheduler() {
        try (Rig rig = new Rig(1, 10)) {
            rig.occupy(1);
            CompletableFuture<String> queued = rig.offload
                    .call(() -> rig.offload.on("other").call(() -> "nested").block())
                    .toFuture();

            CompletableFuture<Void> stopped = CompletableFuture.runAsync(() -> rig.pools.stop(DEADLINE));

            eventually(() -> assertThatThrownBy(
                            () -> rig.offload.on("other").executor().execute(() -> {}))
                    .hasMessageContaining("shutting down"));
            assertThat(stopped).isNotDone();
            rig.gate.open();
            assertThat(queued).succeedsWithin(DEADLINE).isEqualTo("nested");
            assertThat(stopped).succeedsWithin(DEADLINE);
        }
    }

    @Test
    void openStreamIsWaitedFor() {
        try (Rig rig = new Rig(1, 10)) {
            AtomicReference<CompletableFuture<Void>> drained = new AtomicReference<>();
            StepVerifier.create(rig.offload.stream(() -> Stream.of(1, 2)), 1)
                    .expectNext(1)
                    .then(() -> drained.set(rig.pool.drain()))
                    .then(() -> assertThat(drained.get()).isNotDone())
                    .thenRequest(2)
                    .expectNext(2)
                    .expectComplete()
                    .verify(DEADLINE);

            assertThat(drained.get()).succeedsWithin(DEADLINE);
        }
    }

    @Test
    void whatRemainsAtTheDeadlineIsCountedAndItsCallersGetAnError(CapturedOutput log) {
        try (Rig rig = new Rig(1, 10)) {
            CompletableFuture<String> closedOn = new CompletableFuture<>();
            CompletableFuture<?> stream = rig.withinMany(Flux.fromStream(Stream.generate(() -> 1)
                            .onClose(() ->
                                    closedOn.complete(Thread.currentThread().getName()))))
                    .concatMap(row -> Mono.never(), 1)
                    .then()
                    .toFuture();
            rig.awaitIdle();
            CompletableFuture<String> running = rig.occupy(1).get(0);
            AtomicBoolean ran = new AtomicBoolean();
            CompletableFuture<Void> queued =
                    rig.offload.run(() -> ran.set(true)).toFuture();

            rig.pools.stop(Duration.ofMillis(10));

            List.of(stream, running, queued).forEach(call -> assertRejected(call, Reason.SHUTDOWN));
            assertThat(rig.rejections).hasSize(3);
            assertThat(log.getAll()).contains("1 running, 1 queued, 1 open");
            rig.gate.open();
            assertThat(closedOn.join()).startsWith("offload-test-");
            assertThat(ran).isFalse();
        }
    }

    @Test
    void chainOfCallsFinishesButOneThatRepeatsItselfEnds() {
        try (Rig rig = new Rig(2, 10)) {
            CompletableFuture<String> chain = rig.offload
                    .call(rig.gate::pass)
                    .then(rig.offload.call(() -> "second step"))
                    .toFuture();
            rig.gate.awaitArrivals(1);
            CompletableFuture<?> poller = rig.offload
                    .run(() -> LockSupport.parkNanos(1_000_000))
                    .repeat()
                    .then()
                    .toFuture();

            CompletableFuture<Void> stopped = CompletableFuture.runAsync(() -> rig.pools.stop(Duration.ofHours(1)));

            assertRejected(poller, Reason.SHUTDOWN);
            rig.gate.open();
            assertThat(chain).succeedsWithin(DEADLINE).isEqualTo("second step");
            assertThat(stopped).succeedsWithin(DEADLINE);
        }
    }

    @Test
    void endlessStreamsAreNotWaitedFor() {
        try (Rig rig = new Rig(3, 10)) {
            BlockingQueue<String> silent = new LinkedBlockingQueue<>();
            List<CompletableFuture<Void>> streams = Stream.of(
                            rig.withinMany(Flux.interval(Duration.ofMillis(10))),
                            rig.withinMany(Flux.from(Mono.fromCallable(silent::take))),
                            rig.offload.stream(() -> Stream.generate(() -> 1))
                                    .concatMap(row -> Mono.never())
                                    .contextWrite(new FakeRequest("r").context()))
                    .map(stream -> stream.then().toFuture())
                    .toList();
            eventually(() -> assertThat(rig.pool.active()).isEqualTo(2));

            CompletableFuture<Void> stopped = CompletableFuture.runAsync(() -> rig.pools.stop(Duration.ofHours(1)));

            streams.forEach(stream -> assertRejected(stream, Reason.SHUTDOWN));
            assertThat(stopped).succeedsWithin(DEADLINE);
        }
    }

    @Test
    void stoppedPoolLeavesNoThreadAndStartsAgain() {
        try (Rig rig = new Rig(2, 10)) {
            Mono.delay(Duration.ofMillis(1), rig.offload.scheduler()).block(DEADLINE);
            rig.offload.scheduler().schedule(() -> {}, 1, TimeUnit.DAYS);

            rig.pools.stop(DEADLINE);

            assertRejected(rig.offload.run(() -> {}).toFuture(), Reason.SHUTDOWN);
            eventually(() -> assertThat(Thread.getAllStackTraces().keySet())
                    .noneMatch(thread -> thread.getName().matches("offload-(timer-)?test.*")));
            rig.pools.start();
            assertThat(rig.offload.call(() -> "again").block(DEADLINE)).isEqualTo("again");
        }
    }
}
