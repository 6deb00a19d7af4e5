package dev.offload.offloading.call;

import dev.offload.Offload;
import dev.offload.offloading.context.Caller;
import dev.offload.offloading.scheduler.Pool;
import dev.offload.offloading.scheduler.PoolScheduler;
import dev.offload.offloading.scheduler.Task;
import java.util.Iterator;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.SynchronousSink;
import reactor.core.scheduler.Scheduler;

/** {@link Offload} on one scheduler. */
final class DefaultOffload implements Offload {

    final Offloader offloader;
    private final Offloaders offloaders;
    private final Scheduler scheduler;
    private final Executor executor;

    DefaultOffload(Offloaders offloaders, Offloader offloader) {
        this.offloaders = offloaders;
        this.offloader = offloader;
        this.scheduler = new PoolScheduler(
                offloader.pool, new SchedulerTaskOwner(), creator -> Offloader.parent(Caller.current(), creator));
        this.executor = work -> offloader.execute(Operation.ofWork(work), work);
    }

    @Override
    public Offload on(String scheduler) {
        return offloaders.offload(Objects.requireNonNull(scheduler, "scheduler"));
    }

    @Override
    public <T> Mono<T> call(Callable<? extends @Nullable T> work) {
        return offloader.mono(Operation.ofWork(work), call -> Mono.fromCallable(work));
    }

    @Override
    public Mono<Void> run(Runnable work) {
        return offloader.mono(Operation.ofWork(work), call -> Mono.fromRunnable(work));
    }

    @Override
    public <T> Flux<T> stream(Callable<? extends Stream<T>> rows) {
        // Flux.fromStream reads ahead of demand, and a cancellation closes its stream under a read.
        return offloader.flux(
                Operation.ofWork(rows),
                call -> Flux.generate(() -> new Rows<>(rows.call(), call.pool), Rows::pull, Rows::close));
    }

    @Override
    public Executor executor() {
        return executor;
    }

    @Override
    public Scheduler scheduler() {
        return scheduler;
    }

    /** An open stream often holds a connection, so it keeps its permit until it is closed. */
    private static final class Rows<T> {

        private final Stream<T> stream;
        private final Pool pool;
        private final Task holder = Objects.requireNonNull(Task.current());
        private @Nullable Iterator<T> iterator;

        Rows(Stream<T> stream, Pool pool) {
            this.stream = Objects.requireNonNull(stream, "Offload.stream got null instead of a Stream");
            this.pool = pool;
            pool.keepPermit(holder);
        }

        Rows<T> pull(SynchronousSink<T> sink) {
            if (iterator == null) {
                iterator = stream.iterator();
            }
            if (iterator.hasNext()) {
                sink.next(Objects.requireNonNull(iterator.next(), "A Flux cannot carry the null in this Stream"));
            } else {
                sink.complete();
            }
            return this;
        }

        void close() {
            try {
                // An interrupt that ended a wait for a row must not reach the I/O that closes the stream.
                Thread.interrupted();
                stream.close();
            } finally {
                pool.releasePermit(holder);
            }
        }
    }
}
