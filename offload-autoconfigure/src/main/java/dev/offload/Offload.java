package dev.offload;

import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;

/** Runs blocking code on a bounded scheduler. The injected bean stands for the scheduler named {@code default}. */
public interface Offload {

    /**
     * Returns the same operations on another scheduler. Names compare as Boot's relaxed names do.
     *
     * @throws IllegalArgumentException if no scheduler of that name is configured
     */
    Offload on(String scheduler);

    /**
     * Runs {@code work} once for each subscription, with the subscriber's context. A null result completes empty.
     * A call that is cancelled while it waits never starts; one that has started runs to its end. Signals
     * {@link OffloadRejectedException} if the scheduler has no room.
     */
    <T> Mono<T> call(Callable<? extends @Nullable T> work);

    /** As {@link #call}, for work with no result. */
    Mono<Void> run(Runnable work);

    /**
     * Opens a stream for each subscription and pulls its elements as they are requested. Opening, pulling and closing
     * all happen on the scheduler, with the subscriber's context, though not always on the same thread. The stream is
     * closed on completion, error and cancellation. While it is open it keeps its permit, but holds no thread between
     * pulls.
     */
    <T> Flux<T> stream(Callable<? extends Stream<T>> rows);

    /**
     * Returns an executor, for {@code CompletableFuture} and the like. A task gets the context of the thread that
     * submits it; from an event loop, only under {@code spring.reactor.context-propagation=auto}. {@code execute} throws
     * {@link OffloadRejectedException} if the scheduler has no room; a task that it accepts is not dropped.
     */
    Executor executor();

    /**
     * Returns the scheduler itself, for {@code publishOn} and {@code subscribeOn}. Context travels as it does on any
     * Reactor scheduler. The application context owns it, and disposing of it does nothing.
     */
    Scheduler scheduler();
}
