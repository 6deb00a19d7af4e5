package dev.offload.offloading.call;

import dev.offload.offloading.call.Crossing.Shape;
import dev.offload.offloading.context.TaskContext;
import dev.offload.offloading.scheduler.Owner;
import dev.offload.offloading.scheduler.Pool;
import dev.offload.offloading.scheduler.PoolTimer;
import dev.offload.offloading.scheduler.Task;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.util.context.ContextView;

/**
 * One admission to a scheduler. It may leave its thread and come back many times, for a late body or the next rows of
 * a stream, always with its context and never to be refused.
 */
public final class Call implements Owner {

    private static final Logger log = LoggerFactory.getLogger(Call.class);
    private static final int PREFETCH = 8;

    final Pool pool;
    final Operation operation;
    final TaskContext context;

    /** The subscription that was admitted, or the one that carries the call on after it has ended. */
    volatile @Nullable Crossing<?> main;

    /** The task that started last. It, or one of its ancestors, may be blocked on what the call does next. */
    volatile @Nullable Task latest;

    /** The thread that has put the context aside, to pass on a {@link SharedResult}. */
    volatile @Nullable Thread leftBy;

    private boolean expectsMethod;

    Call(Pool pool, Operation operation, TaskContext context) {
        this.pool = pool;
        this.operation = operation;
        this.context = context;
    }

    /** The call that this thread is working for. */
    public static @Nullable Call current() {
        Task task = Task.current();
        return task != null && task.owner() instanceof Call call ? call : null;
    }

    /** The nearest call downstream of the subscriber that has this context. */
    public static @Nullable Call of(ContextView context) {
        return context.getOrDefault(Call.class, null);
    }

    public boolean isFor(Operation other) {
        return operation == other;
    }

    public boolean isOn(Hop hop) {
        return pool == hop.pool;
    }

    /** Announces that the operation's method will be entered through its proxy, which must not admit it again. */
    public void expectMethod() {
        expectsMethod = true;
    }

    /** True once after {@link #expectMethod}, so that a recursive call is still admitted as a call of its own. */
    public boolean takeMethod(Operation entered) {
        boolean expected = expectsMethod && isFor(entered);
        expectsMethod &= !expected;
        return expected;
    }

    public TaskContext context() {
        return context;
    }

    public PoolTimer timer() {
        return pool.timer();
    }

    public boolean isCancelled() {
        Crossing<?> crossing = main;
        return crossing != null && crossing.isCancelled();
    }

    /** See {@link Pool#finishing}. */
    public void finishing() {
        Task task = Task.current();
        if (task != null && task.owner() == this) {
            pool.finishing(task);
        }
    }

    /** Subscribes to a source, passes on demand to it and cancels it, all as part of this call. */
    public <T> Flux<T> resumeMany(Supplier<? extends Publisher<? extends T>> source) {
        return resumeMany(source, null);
    }

    /**
     * {@code release} takes the elements that come too late. A discard hook would be seen by the source too, and has
     * {@code Flux.fromStream} read a sized stream to its end after a cancellation.
     */
    public <T> Flux<T> resumeMany(Supplier<? extends Publisher<? extends T>> source, @Nullable Consumer<T> release) {
        return Publishers.flux(
                subscriber -> new Crossing<T>(this, subscriber, call -> source.get(), Shape.FLUX).resume(release));
    }

    /** As {@link #resumeMany}, for a source of one value at most. */
    public <T> Mono<T> resume(Supplier<? extends Publisher<? extends T>> source) {
        return Publishers.mono(
                subscriber -> new Crossing<T>(this, subscriber, call -> source.get(), Shape.MONO).resume(null));
    }

    /** Brings a source's signals back into this call, from whichever thread sends them. */
    public <T> Mono<T> publish(Mono<T> source) {
        return source.publishOn(new CallScheduler(this));
    }

    /** As {@link #publish(Mono)}. Few elements are held, as each may be a large buffer. */
    public <T> Flux<T> publish(Flux<T> source) {
        // Fusion would let either side run the other's operators on its own thread.
        return source.hide().publishOn(new CallScheduler(this), PREFETCH).hide();
    }

    @Override
    public String operation() {
        return operation.name;
    }

    @Override
    public void enter(Task task) {
        latest = task;
        context.enter();
    }

    @Override
    public void exit() {
        context.exit();
    }

    @Override
    public void failed(Throwable error) {
        Crossing<?> crossing = main;
        if (crossing == null || !crossing.abort(error)) {
            log.error(
                    "{} failed on scheduler '{}'",
                    operation.name,
                    pool.settings().name(),
                    error);
        }
    }
}
