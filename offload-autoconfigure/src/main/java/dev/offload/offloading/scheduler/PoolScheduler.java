package dev.offload.offloading.scheduler;

import dev.offload.OffloadRejectedException.Reason;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import reactor.core.Disposable;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/** A pool as a Reactor {@link Scheduler}. A {@code Runnable} has no error channel, so once admitted it is never rejected. */
public final class PoolScheduler implements Scheduler {

    static final int DELAYED_CAPACITY = 100_000;

    private final Pool pool;
    private final Function<Class<?>, TaskOwner> owners;
    private final UnaryOperator<@Nullable Task> parent;
    private final Set<DelayedJob> delayed = ConcurrentHashMap.newKeySet();

    /** {@code parent} tells which task may be waiting for one that is scheduled now, given the creator of its worker. {@code owners} returns the owner for a task or a worker of that class that is created now. */
    public PoolScheduler(Pool pool, Function<Class<?>, TaskOwner> owners, UnaryOperator<@Nullable Task> parent) {
        this.parent = parent;
        this.pool = pool;
        this.owners = owners;
        pool.addListener(new PoolListener() {
            @Override
            public void stopped() {
                delayed.forEach(DelayedJob::suspend);
            }

            @Override
            public void restarted() {
                delayed.forEach(DelayedJob::resume);
            }
        });
    }

    @Override
    public Disposable schedule(Runnable task) {
        RunnableTask command =
                new RunnableTask(pool, owners.apply(task.getClass()), parent.apply(null), Schedulers.onSchedule(task));
        pool.submit(command);
        return command;
    }

    @Override
    public Disposable schedule(Runnable task, long delay, TimeUnit unit) {
        return delay <= 0 ? schedule(task) : createWorker().schedule(task, delay, unit);
    }

    @Override
    public Disposable schedulePeriodically(Runnable task, long initialDelay, long period, TimeUnit unit) {
        return createWorker().schedulePeriodically(task, initialDelay, period, unit);
    }

    @Override
    public Worker createWorker() {
        return new PoolWorker();
    }

    /** Does nothing, as on Reactor's shared schedulers: the application context owns the pool. */
    @Override
    public void dispose() {}

    @Override
    public Mono<Void> disposeGracefully() {
        return Mono.empty();
    }

    @Override
    public void init() {}

    @Override
    public boolean isDisposed() {
        return pool.isStopped();
    }

    @Override
    public String toString() {
        return "offload-" + pool.settings().name();
    }

    private final class PoolWorker implements Worker {

        private final @Nullable Task creator = Task.current();
        private final SerialWorker worker =
                new SerialWorker(pool, owners.apply(Worker.class), () -> parent.apply(creator), false);
        private final Set<DelayedJob> own = ConcurrentHashMap.newKeySet();

        @Override
        public Disposable schedule(Runnable task) {
            return worker.add(Schedulers.onSchedule(task), false);
        }

        @Override
        public Disposable schedule(Runnable task, long delay, TimeUnit unit) {
            return delay <= 0 ? schedule(task) : later(task, unit.toNanos(delay), DelayedJob.ONCE);
        }

        @Override
        public Disposable schedulePeriodically(Runnable task, long initialDelay, long period, TimeUnit unit) {
            return later(task, unit.toNanos(Math.max(0, initialDelay)), unit.toNanos(Math.max(0, period)));
        }

        private Disposable later(Runnable task, long delayNanos, long periodNanos) {
            if (pool.isStopped() || delayed.size() >= DELAYED_CAPACITY) {
                throw pool.rejection(pool.isStopped() ? Reason.SHUTDOWN : Reason.QUEUE_FULL);
            }
            DelayedJob job = new DelayedJob(pool.timer(), worker, Schedulers.onSchedule(task), periodNanos, ended -> {
                own.remove(ended);
                delayed.remove(ended);
            });
            own.add(job);
            delayed.add(job);
            if (worker.isDisposed()) {
                job.dispose();
                throw new RejectedExecutionException("This worker has been disposed");
            }
            worker.admit();
            job.start(delayNanos);
            return job;
        }

        @Override
        public void dispose() {
            worker.dispose();
            own.forEach(DelayedJob::dispose);
        }

        @Override
        public boolean isDisposed() {
            return worker.isDisposed();
        }
    }
}
