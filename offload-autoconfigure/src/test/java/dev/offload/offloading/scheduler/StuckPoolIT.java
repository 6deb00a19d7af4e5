package dev.offload.offloading.scheduler;

import static dev.offload.support.App.DEADLINE;
import static dev.offload.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.offloading.call.Continuations;
import dev.offload.offloading.call.Operation;
import dev.offload.support.FakeRequest;
import dev.offload.support.Rig;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Hooks;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Scheduler;

/** What a pool does about threads that stay parked. Each of these takes it a few seconds to notice. */
@ExtendWith(OutputCaptureExtension.class)
class StuckPoolIT {
    @AfterEach
    void undoTheGlobalHook() {
        Hooks.disableAutomaticContextPropagation();
    }

    static Stream<BlockingQueue<String>> queues() {
        return Stream.of(
                new LinkedBlockingQueue<>(),
                new ArrayBlockingQueue<>(1),
                new SynchronousQueue<>(),
                new LinkedBlockingDeque<>(),
                new LinkedTransferQueue<>());
    }

    @ParameterizedTest
    @MethodSource("queues")
    void cancelledStreamsThatWaitInAQueueAreInterruptedAndCleanUpWithoutTheFlag(
            BlockingQueue<String> queue, CapturedOutput log) {
        try (Rig rig = new Rig(20, 10)) {
            Queue<Boolean> flagAtCleanUp = new ConcurrentLinkedQueue<>();
            Runnable cleanUp = () -> flagAtCleanUp.add(Thread.currentThread().isInterrupted());
            Supplier<String> take = () -> {
                try {
                    return queue.take();
                } catch (InterruptedException e) {
                    Thread.currentThread().interrupt();
                    throw new IllegalStateException(e);
                }
            };
            Flux<String> method = rig.withinMany(Flux.using(
                    () -> "",
                    resource -> Flux.<String>generate(sink -> sink.next(take.get())),
                    resource -> cleanUp.run()));
            Flux<String> stream = rig.offload.stream(() -> Stream.generate(take).onClose(cleanUp));
            Disposable clients =
                    Flux.range(0, 10).flatMap(i -> Flux.merge(method, stream)).subscribe();
            eventually(() -> assertThat(rig.pool.oldestRunning(20))
                    .hasSize(20)
                    .allMatch(task -> ThreadWaits.isInQueue(task.thread())));

            clients.dispose();

            rig.awaitIdle();
            assertThat(flagAtCleanUp).hasSize(20).containsOnly(false);
            assertThat(log.getAll()).doesNotContain("ERROR");
        }
    }

    @Test
    @SuppressWarnings("LockNotBeforeTry") // The lock is only there to be waited for.
    void lockALatchAndAOneShotCallAreNeverInterrupted() throws InterruptedException {
        try (Rig rig = new Rig(4, 10)) {
            ReentrantLock lock = new ReentrantLock();
            BlockingQueue<String> queue = new LinkedBlockingQueue<>();
            Queue<Boolean> interrupted = new ConcurrentLinkedQueue<>();
            Function<Callable<?>, Callable<Boolean>> recording = waiting -> () -> {
                waiting.call();
                return interrupted.add(Thread.currentThread().isInterrupted());
            };
            lock.lock();
            Disposable clients = Flux.merge(
                            rig.withinMany(Mono.fromCallable(recording.apply(() -> {
                                        lock.lock();
                                        return null;
                                    }))
                                    .flux()),
                            rig.withinMany(Mono.fromCallable(recording.apply(rig.gate::pass))
                                    .flux()),
                            rig.offload.call(recording.apply(queue::take)),
                            rig.withinMany(Mono.fromCallable(new LinkedBlockingQueue<String>()::take)
                                    .flux()))
                    .subscribe();
            eventually(() -> assertThat(rig.pool.oldestRunning(4))
                    .hasSize(4)
                    .allMatch(task -> ThreadWaits.isParked(task.thread())));

            clients.dispose();
            // The last of them is interrupted, which shows that the others have been looked at too.
            eventually(() -> assertThat(rig.pool.oldestRunning(10)).hasSize(3));
            lock.unlock();
            rig.gate.open();
            queue.put("message");

            eventually(() -> assertThat(interrupted).containsExactly(false, false, false));
        }
    }

    @ParameterizedTest
    @CsvSource({"true,200,block", "true,9,block", "true,9,join", "false,9,block", "false,200,join"})
    void tasksThatWaitForACallBehindAnAsynchronousBoundaryFinish(boolean auto, int threads, String wait) {
        if (auto) {
            Hooks.enableAutomaticContextPropagation();
        }
        try (Rig rig = new Rig(threads, 10_000)) {
            Mono<Integer> child = Mono.delay(Duration.ofMillis(20)).flatMap(tick -> rig.offload.call(() -> 1));
            Mono<Integer> parent = rig.offload.call(() ->
                    wait.equals("block") ? child.block() : child.toFuture().join());

            assertThat(Flux.range(0, 260).flatMap(i -> parent, 260).count().block(DEADLINE))
                    .isEqualTo(260);
        }
    }

    @Test
    void batchOfStreamsWhoseRowsMakeCallsBehindABoundaryFinishes() {
        try (Rig rig = new Rig(2, 100)) {
            Flux<Integer> rows = rig.offload.stream(() -> IntStream.range(0, 50).boxed())
                    .concatMap(row -> Mono.delay(Duration.ofNanos(1)).flatMap(tick -> rig.offload.call(() -> row)));

            assertThat(Flux.range(0, 4).flatMap(i -> rows).count().block(DEADLINE))
                    .isEqualTo(200);
        }
    }

    @Test
    void childMayWaitForItsSibling() {
        try (Rig rig = new Rig(1, 10)) {
            Mono<String> parent = rig.offload.call(() -> {
                CompletableFuture<String> message = new CompletableFuture<>();
                CompletableFuture<String> first = CompletableFuture.supplyAsync(message::join, rig.offload.executor());
                CompletableFuture.runAsync(() -> message.complete("passed on"), rig.offload.executor())
                        .join();
                return first.join();
            });

            assertThat(parent.block(DEADLINE)).isEqualTo("passed on");
            rig.awaitIdle();
        }
    }

    @Test
    void poolThatStaysFullIsExplainedOnceAndKeepsItsLimit(CapturedOutput log) {
        try (Rig rig = new Rig(3, 10)) {
            rig.occupy(3);
            CompletableFuture<String> waiting = rig.offload.call(() -> "").toFuture();

            eventually(() -> assertThat(log.getAll()).contains("has been full"));

            assertThat(waiting).failsWithin(Duration.ofMillis(1_200));
            assertThat(log.getAll())
                    .containsOnlyOnce("has been full")
                    .contains("Rig#occupy holds 3 of its 3 permits, mostly in Gate#pass")
                    .contains("offload.schedulers.test.max-concurrency");
        }
    }

    @Test
    void tasksThatWaitForTheContinuationOfAnotherCallOfTheirOperationFinish() {
        try (Rig rig = new Rig(2, 10)) {
            Sinks.One<String> response = Sinks.one();
            CompletableFuture<String> shared = new CompletableFuture<>();
            Operation handler = Operation.ofMethod("handler", true);
            rig.within(handler, Continuations.resume(response.asMono())).subscribe(shared::complete);
            rig.awaitIdle();
            CompletableFuture<List<String>> waiting = Flux.range(0, 2)
                    .flatMap(i -> rig.within(handler, Mono.fromCallable(shared::join)))
                    .collectList()
                    .toFuture();
            eventually(() -> assertThat(rig.pool.oldestRunning(2)).hasSize(2));

            response.tryEmitValue("token").orThrow();

            assertThat(waiting).succeedsWithin(DEADLINE).isEqualTo(List.of("token", "token"));
        }
    }

    @Test
    void newRequestNeverRunsBeyondTheLimitOfTasksThatAwaitAFuture() {
        try (Rig rig = new Rig(1, 10)) {
            CompletableFuture<String> never = new CompletableFuture<>();
            rig.offload.call(never::join).subscribe();
            CompletableFuture<String> request = rig.offload
                    .call(() -> "")
                    .contextWrite(new FakeRequest("r").context())
                    .toFuture();

            // This one could be what the task awaits, so it shows that the deadlock rule has been applied.
            assertThat(rig.offload.call(() -> "unseen child").block(DEADLINE)).isEqualTo("unseen child");

            assertThat(request).isNotDone();
            never.complete("");
            assertThat(request).succeedsWithin(DEADLINE);
        }
    }

    @Test
    void siblingsThatHangLeaveTheReserveToOtherOperations() {
        try (Rig rig = new Rig(40, 1_000)) {
            Mono<?> parent = rig.offload.call(() -> Flux.range(0, 4)
                    .flatMap(i -> rig.offload.call(rig.gate::pass))
                    .blockLast());
            CompletableFuture<?> hung =
                    Flux.range(0, 12).flatMap(i -> parent).then().toFuture();
            eventually(() -> assertThat(rig.pool.active()).isGreaterThan(52));

            assertThat(rig.offload.call(() -> "ok").toFuture()).succeedsWithin(Duration.ofSeconds(10));
            rig.gate.open();
            assertThat(hung).succeedsWithin(DEADLINE);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {4, 40})
    void schedulersTasksThatWaitForItsOwnFinish(int threads) {
        try (Rig rig = new Rig(threads, 1_000)) {
            Scheduler scheduler = rig.offload.scheduler();
            Mono<Long> parent = Mono.fromCallable(() -> {
                        rig.gate.pass();
                        return Mono.delay(Duration.ofMillis(10))
                                .publishOn(scheduler)
                                .block();
                    })
                    .subscribeOn(scheduler);
            CompletableFuture<Long> all =
                    Flux.range(0, 60).flatMap(i -> parent).count().toFuture();

            rig.gate.open();

            assertThat(all).succeedsWithin(DEADLINE).isEqualTo(60L);
        }
    }
}
