package dev.offload.offloading.call;

import dev.offload.Offload;
import dev.offload.offloading.context.Caller;
import dev.offload.offloading.scheduler.PoolScheduler;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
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
                offloader.pool, SchedulerTaskOwner::new, creator -> Offloader.parent(Caller.current(), creator));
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
        return offloader.flux(
                Operation.ofWork(rows),
                call -> StreamSource.flux(() -> {
                    Stream<T> stream =
                            Objects.requireNonNull(rows.call(), "Offload.stream got null instead of a Stream");
                    return stream.onClose(call.keepPermit());
                }));
    }

    @Override
    public Executor executor() {
        return executor;
    }

    @Override
    public Scheduler scheduler() {
        return scheduler;
    }
}
