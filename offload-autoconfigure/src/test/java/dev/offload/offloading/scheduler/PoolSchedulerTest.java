package dev.offload.offloading.scheduler;

import static dev.offload.support.App.DEADLINE;
import static dev.offload.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offload.OffloadRejectedException;
import dev.offload.support.Rig;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;
import reactor.test.StepVerifier;

class PoolSchedulerTest {

    @Test
    void workerRunsItsTasksOneAtATimeInOrder() {
        try (Rig rig = new Rig(8, 10)) {
            Scheduler.Worker worker = rig.offload.scheduler().createWorker();
            List<Integer> seen = new ArrayList<>();
            CompletableFuture<List<Integer>> done = new CompletableFuture<>();

            IntStream.range(0, 50_000).forEach(i -> worker.schedule(() -> seen.add(i)));
            worker.schedule(() -> done.complete(seen));

            assertThat(done.join()).hasSize(50_000).isSorted();
        }
    }

    @Test
    void workerThreadsMayBlock() {
        try (Rig rig = new Rig(1, 1)) {
            assertThat(Mono.fromCallable(Schedulers::isInNonBlockingThread)
                            .subscribeOn(rig.offload.scheduler())
                            .block(DEADLINE))
                    .isFalse();
        }
    }

    @Test
    void disposingFreesQueueSlotsAndTheTasksNeverRun() {
        try (Rig rig = new Rig(1, 10)) {
            rig.occupy(1);
            Scheduler scheduler = rig.offload.scheduler();
            AtomicInteger ran = new AtomicInteger();
            Scheduler.Worker disposed = scheduler.createWorker();
            Scheduler.Worker kept = scheduler.createWorker();
            disposed.schedule(ran::incrementAndGet);
            List.of(scheduler.schedule(ran::incrementAndGet), disposed, kept.schedule(ran::incrementAndGet))
                    .forEach(Disposable::dispose);

            assertThat(rig.pool.queued()).isZero();
            assertThat(rig.cancellations).containsExactly(false, false, false);
            assertThatThrownBy(() -> disposed.schedule(ran::incrementAndGet))
                    .isInstanceOf(RejectedExecutionException.class);

            CompletableFuture<Integer> later = new CompletableFuture<>();
            kept.schedule(() -> later.complete(ran.get()));
            rig.gate.open();
            assertThat(later).succeedsWithin(DEADLINE).isEqualTo(0);
        }
    }

    @Test
    void workerSurvivesARejectionAndAFailingTask() {
        try (Rig rig = new Rig(1, 0)) {
            rig.occupy(1);
            Scheduler.Worker worker = rig.offload.scheduler().createWorker();
            assertThatThrownBy(() -> worker.schedule(() -> {})).isInstanceOf(OffloadRejectedException.class);
            rig.gate.open();
            rig.awaitIdle();
            CompletableFuture<String> done = new CompletableFuture<>();

            worker.schedule(() -> {
                throw new IllegalStateException("expected");
            });
            worker.schedule(() -> done.complete("done"));

            assertThat(done).succeedsWithin(DEADLINE);
        }
    }

    @Test
    void admittedStreamContinuesThroughAFullQueue() {
        try (Rig rig = new Rig(1, 0)) {
            StepVerifier.create(Flux.range(0, 3).hide().subscribeOn(rig.offload.scheduler()), 1)
                    .expectNext(0)
                    .then(rig::awaitIdle)
                    .then(() -> rig.occupy(1))
                    .thenRequest(2)
                    .then(rig.gate::open)
                    .expectNext(1, 2)
                    .expectComplete()
                    .verify(DEADLINE);
            rig.awaitIdle();
            assertThat(rig.cancellations).isEmpty();
        }
    }

    @Test
    void delayedAndPeriodicTasksRunOnWorkersAndCanBeDisposed() {
        try (Rig rig = new Rig(2, 0)) {
            Scheduler scheduler = rig.offload.scheduler();
            AtomicBoolean disposedRan = new AtomicBoolean();
            scheduler
                    .schedule(() -> disposedRan.set(true), 300, TimeUnit.MILLISECONDS)
                    .dispose();
            long start = System.nanoTime();

            List<String> threads = Flux.interval(Duration.ofMillis(100), scheduler)
                    .map(tick -> Thread.currentThread().getName())
                    .take(4)
                    .collectList()
                    .block(DEADLINE);

            assertThat(threads).hasSize(4).allMatch(name -> name.startsWith("offload-test-"));
            assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThanOrEqualTo(Duration.ofMillis(400));
            assertThat(disposedRan).isFalse();
        }
    }

    @Test
    void onScheduleHooksDecorateEveryKindOfTask() {
        ThreadLocal<Boolean> decorated = ThreadLocal.withInitial(() -> false);
        Schedulers.onScheduleHook("test", task -> () -> {
            decorated.set(true);
            task.run();
            decorated.remove();
        });
        try (Rig rig = new Rig(4, 10)) {
            Queue<Boolean> seen = new ConcurrentLinkedQueue<>();
            Runnable task = () -> seen.add(decorated.get());
            Scheduler scheduler = rig.offload.scheduler();

            scheduler.schedule(task);
            scheduler.schedule(task, 1, TimeUnit.MILLISECONDS);
            scheduler.createWorker().schedule(task);
            scheduler.createWorker().schedulePeriodically(task, 0, 1, TimeUnit.DAYS);

            eventually(() -> assertThat(seen).containsExactly(true, true, true, true));
        } finally {
            Schedulers.resetOnScheduleHook("test");
        }
    }

    @Test
    void disposingOfTheSchedulerIsHarmless() {
        try (Rig rig = new Rig(1, 10)) {
            Scheduler scheduler = rig.offload.scheduler();

            scheduler.dispose();
            scheduler.disposeGracefully().block(DEADLINE);

            assertThat(scheduler.isDisposed()).isFalse();
            assertThat(rig.offload.call(() -> "served").block(DEADLINE)).isEqualTo("served");
        }
    }

    @Test
    void periodicTaskRestsWhileThePoolIsStoppedAndThenGoesOn() {
        try (Rig rig = new Rig(1, 10)) {
            Semaphore ticks = new Semaphore(0);
            Disposable task = rig.offload.scheduler().schedulePeriodically(ticks::release, 0, 1, TimeUnit.MILLISECONDS);
            eventually(() -> assertThat(ticks.availablePermits()).isPositive());

            rig.pools.stop(DEADLINE);
            eventually(() -> assertThat(Thread.getAllStackTraces().keySet())
                    .noneMatch(thread -> thread.getName().matches("offload-(timer-)?test.*")));
            ticks.drainPermits();
            rig.pools.start();

            eventually(() -> assertThat(ticks.availablePermits()).isGreaterThan(3));
            task.dispose();
        }
    }
}
