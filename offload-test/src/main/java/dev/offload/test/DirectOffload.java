package dev.offload.test;

import dev.offload.Offload;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/**
 * An {@link Offload} for unit tests, which runs all work on the thread that subscribes or submits. It needs no
 * application context, starts no thread and rejects nothing. The work sees that thread's MDC, user and transaction.
 */
public final class DirectOffload implements Offload {

    /** Returns this instance, whatever the name. */
    @Override
    public Offload on(String scheduler) {
        Objects.requireNonNull(scheduler, "scheduler");
        return this;
    }

    @Override
    public <T> Mono<T> call(Callable<? extends @Nullable T> work) {
        return Mono.fromCallable(work);
    }

    @Override
    public Mono<Void> run(Runnable work) {
        return Mono.fromRunnable(work);
    }

    @Override
    public <T> Flux<T> stream(Callable<? extends Stream<T>> rows) {
        Objects.requireNonNull(rows, "rows");
        return Flux.<T, Stream<T>>using(
                () -> Objects.requireNonNull(rows.call(), "Offload.stream got null instead of a Stream"),
                Flux::fromStream);
    }

    @Override
    public Executor executor() {
        return Runnable::run;
    }

    @Override
    public Scheduler scheduler() {
        return Schedulers.immediate();
    }
}
