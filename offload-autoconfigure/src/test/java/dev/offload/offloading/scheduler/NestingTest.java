package dev.offload.offloading.scheduler;

import static dev.offload.support.App.DEADLINE;
import static dev.offload.support.Eventually.eventually;
import static dev.offload.support.Rig.assertRejected;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.Offload;
import dev.offload.OffloadRejectedException.Reason;
import dev.offload.support.Rig;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

class NestingTest {

    @Test
    void fiftyCallsThatEachWaitForTwoAllFinishOnFourThreads() {
        try (Rig rig = new Rig(4, 46)) {
            AtomicInteger running = new AtomicInteger();
            AtomicInteger most = new AtomicInteger();
            Mono<Integer> child = rig.offload
                    .call(() -> most.accumulateAndGet(running.get(), Math::max))
                    .thenReturn(1);
            List<CompletableFuture<Integer>> parents = IntStream.range(0, 50)
                    .mapToObj(i -> rig.offload
                            .call(() -> {
                                rig.gate.pass();
                                running.set(rig.pool.active());
                                return Mono.zip(child, child, Integer::sum).block(DEADLINE);
                            })
                            .toFuture())
                    .toList();

            rig.gate.open();

            parents.forEach(
                    parent -> assertThat(parent).succeedsWithin(DEADLINE).isEqualTo(2));
            assertThat(most).hasValueLessThanOrEqualTo(12);
        }
    }

    @Test
    void childrenRunSideBySideWhenThreadsAreFree() {
        try (Rig rig = new Rig(3, 0)) {
            Mono<String> child = rig.offload.call(rig.gate::pass);
            CompletableFuture<?> parent = rig.offload
                    .call(() -> Mono.zip(child, child).block(DEADLINE))
                    .toFuture();

            rig.gate.awaitArrivals(2);
            rig.gate.open();

            assertThat(parent).succeedsWithin(DEADLINE);
        }
    }

    @Test
    void eachLevelOfDeepNestingHasAThreadOfItsOwn() {
        try (Rig rig = new Rig(1, 0)) {
            Set<Thread> threads = ConcurrentHashMap.newKeySet();

            descend(rig.offload, 100, threads);

            assertThat(threads).hasSize(100);
            rig.awaitIdle();
        }
    }

    private static void descend(Offload offload, int depth, Set<Thread> threads) {
        if (depth > 0) {
            offload.run(() -> {
                        threads.add(Thread.currentThread());
                        descend(offload, depth - 1, threads);
                    })
                    .block(DEADLINE);
        }
    }

    static Stream<Function<Offload, Object>> waysToWait() {
        return Stream.of(
                offload -> CompletableFuture.supplyAsync(() -> 1, offload.executor())
                        .join(),
                offload -> CompletableFuture.supplyAsync(() -> 0, offload.executor())
                        .thenApplyAsync(i -> i + 1, offload.executor())
                        .join(),
                offload -> Mono.fromCallable(() -> 1)
                        .subscribeOn(offload.scheduler())
                        .block(),
                offload -> Flux.range(1, 1_000)
                        .publishOn(offload.scheduler())
                        .reduce((a, b) -> a)
                        .block(),
                offload -> offload.stream(() -> IntStream.rangeClosed(1, 1_000).boxed())
                        .toStream(4)
                        .reduce(Math::min)
                        .orElseThrow(),
                offload -> offload.call(() -> 0)
                        .flatMap(i -> offload.call(() -> 1))
                        .block(),
                offload -> Mono.delay(Duration.ofMillis(1))
                        .then(offload.call(() -> 1))
                        .block(),
                offload -> Mono.delay(Duration.ofMillis(1), offload.scheduler())
                        .thenReturn(1)
                        .block(),
                offload -> offload.on("other")
                        .call(() -> offload.call(() -> 1).block())
                        .block());
    }

    @ParameterizedTest
    @MethodSource("waysToWait")
    void onlyThreadMayWaitForItsOwnScheduler(Function<Offload, Object> waiting) {
        try (Rig rig = new Rig(1, 0)) {
            assertThat(rig.offload.call(() -> waiting.apply(rig.offload)).block(Duration.ofSeconds(10)))
                    .isEqualTo(1);
            rig.awaitIdle();
        }
    }

    @Test
    void childThatOutlivesItsParentTakesOverItsPermit() {
        try (Rig rig = new Rig(1, 10)) {
            rig.offload
                    .run(() -> {
                        rig.offload.executor().execute(rig.gate::pass);
                        rig.gate.awaitArrivals(1);
                    })
                    .block(DEADLINE);
            eventually(() -> assertThat(rig.pool.active()).isOne());

            CompletableFuture<String> next = rig.offload.call(() -> "next").toFuture();

            assertThat(rig.pool.queued()).isOne();
            rig.gate.open();
            assertThat(next).succeedsWithin(DEADLINE);
        }
    }

    @Test
    void streamMayWaitForWhatItsLastPullStarted() {
        try (Rig rig = new Rig(1, 10)) {
            AtomicReference<CompletableFuture<Integer>> page =
                    new AtomicReference<>(CompletableFuture.completedFuture(0));
            Flux<Integer> pages = rig.offload.stream(() -> Stream.generate(() -> {
                int current = page.get().join();
                page.set(CompletableFuture.supplyAsync(() -> current + 1, rig.offload.executor()));
                return current;
            }));
            Disposable others = Flux.range(0, 3)
                    .flatMap(i -> rig.offload
                            .run(() -> LockSupport.parkNanos(1_000_000))
                            .repeat())
                    .subscribe();

            assertThat(pages.hide().publishOn(Schedulers.parallel(), 1).take(50).blockLast(DEADLINE))
                    .isEqualTo(49);
            others.dispose();
        }
    }

    @Test
    void callFromAnotherSchedulerGetsNoExtraRoom() {
        try (Rig rig = new Rig(1, 0)) {
            rig.occupy(1);

            assertRejected(
                    rig.offload
                            .on("other")
                            .call(() -> rig.offload.call(() -> 1).block())
                            .toFuture(),
                    Reason.QUEUE_FULL);
        }
    }

    @Test
    void nestedCallsHaveALimitToo() {
        try (Rig rig = new Rig(1, 0)) {
            AtomicInteger accepted = new AtomicInteger();

            assertRejected(
                    rig.offload
                            .run(() -> {
                                while (accepted.get() < 2 * Pool.NESTED_CAPACITY) {
                                    rig.offload.executor().execute(rig.gate::pass);
                                    accepted.incrementAndGet();
                                }
                            })
                            .toFuture(),
                    Reason.QUEUE_FULL);

            assertThat(accepted).hasValueBetween(Pool.NESTED_CAPACITY, Pool.NESTED_CAPACITY + 1);
        }
    }
}
