package dev.offload.offloading.call;

import dev.offload.offloading.context.Caller;
import dev.offload.offloading.context.RequestInfo;
import dev.offload.offloading.context.ThreadLocals;
import dev.offload.offloading.scheduler.Pool;
import dev.offload.offloading.scheduler.PoolTimer;
import dev.offload.offloading.scheduler.Rejectable;
import dev.offload.offloading.scheduler.SerialWorker;
import dev.offload.offloading.scheduler.Task;
import dev.offload.offloading.scheduler.TaskOwner;
import dev.offload.offloading.scheduler.WebRequest;
import io.micrometer.context.ContextSnapshot.Scope;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.i18n.LocaleContext;
import org.springframework.context.i18n.LocaleContextHolder;
import org.springframework.context.i18n.LocaleContextThreadLocalAccessor;
import reactor.core.CoreSubscriber;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;
import reactor.util.context.ContextView;

/**
 * One admission to a scheduler, with its caller's context. A call may release its thread and continue later many times,
 * for a late request body or the next rows of a stream. A continuation is never rejected.
 */
public final class Call implements TaskOwner {
    private static final Logger log = LoggerFactory.getLogger(Call.class);

    /** Few elements are buffered, as each may be a large buffer. */
    private static final int PREFETCH = 8;

    final Pool pool;
    final Operation operation;
    private final @Nullable WebRequest request;
    private final boolean firstOfRequest;
    private volatile Context context;
    private final ScheduleHooks hooks = new ScheduleHooks();

    /** Set if the call runs on another call's thread, to join its transaction. */
    final @Nullable PinnedThread host;

    /** The outermost subscription that has not ended. Its cancellation or failure is the call's. */
    private final AtomicReference<@Nullable OffloadSubscriber<?>> root = new AtomicReference<>();

    private final AtomicReference<@Nullable Operation> expectedMethod = new AtomicReference<>();
    private final List<Runnable> endListeners = new CopyOnWriteArrayList<>();
    private volatile boolean cancelled;
    private volatile boolean binding;
    private volatile boolean rejectedWhileBinding;

    /** The task that started last. It, or one of its ancestors, may be blocked on what the call does next. */
    volatile @Nullable Task latest;

    Call(Pool pool, Operation operation, Context captured, @Nullable PinnedThread host, boolean handler) {
        this.pool = pool;
        this.operation = operation;
        this.host = host;
        Context own = host == null ? PinnedThread.removeFrom(captured) : captured;
        Caller caller = Objects.requireNonNull(Caller.of(captured));
        RequestInfo served = caller.request();
        this.context = caller.withOwner(this).putInto(own);
        this.request = served;
        // A filter's call may have come before the handler's.
        this.firstOfRequest = (served != null && served.claimFirstCall()) || handler;
    }

    /** The call whose thread this is, provided that the thread has that call's context just now. */
    public static @Nullable Call current() {
        Call call = of(Caller.current());
        return call != null && call.ownsCurrentThread() ? call : null;
    }

    /** The nearest call downstream of the subscriber that has this context. */
    public static @Nullable Call of(ContextView context) {
        return of(Caller.of(context));
    }

    static @Nullable Call of(@Nullable Caller caller) {
        return caller != null && caller.owner() instanceof Call call ? call : null;
    }

    /** As {@link #of(ContextView)}, but null if the context was captured from a thread, as {@code block()}'s is. */
    // A captured caller is an equal copy.
    public static @Nullable Call enclosing(ContextView context) {
        Call call = of(context);
        return call != null && Caller.of(context) == Caller.of(call.context) ? call : null;
    }

    public Context context() {
        return context;
    }

    public PoolTimer timer() {
        return pool.timer();
    }

    public boolean isFor(Operation other) {
        return operation == other;
    }

    public boolean isOn(Offloader offloader) {
        return pool == offloader.pool;
    }

    public boolean joinsTransaction() {
        return host != null;
    }

    public boolean isCancelled() {
        return cancelled;
    }

    /** Announces that this call will enter a method through its proxy, which must then not admit it again. */
    public void expectMethod(Operation method) {
        expectedMethod.set(method);
    }

    /** True once after {@link #expectMethod}, so that a recursive invocation is still a call of its own. */
    public boolean takeExpectedMethod(Operation method) {
        return expectedMethod.compareAndSet(method, null);
    }

    /** See {@link Pool#setFinishing}. */
    public void finishing() {
        setFinishing(true);
    }

    private void setFinishing(boolean finishing) {
        Task task = Task.current();
        if (task != null && task.owner() == this) {
            pool.setFinishing(task, finishing);
        }
    }

    /** Keeps the running task's permit until the returned action is run, as an open stream often holds a connection. */
    public Runnable keepPermit() {
        Task holder = Objects.requireNonNull(Task.current());
        pool.keepPermit(holder);
        return () -> pool.releasePermit(holder);
    }

    /**
     * The context for work that this call subscribes to, but that is no part of it: the call's subscriber's, with the
     * changes that the call's own operators have made.
     */
    public Context contextOutside(ContextView inside, ContextView subscriber) {
        Context own = context;
        Map<Object, Object> values = new HashMap<>();
        subscriber.forEach(values::put);
        inside.forEach((key, value) -> {
            if (value != own.getOrDefault(key, null) && !(value instanceof Caller || value instanceof PinnedThread)) {
                values.put(key, value);
            }
        });
        // A context that block() captured from the thread has only the keys that have an accessor.
        boolean whole = enclosing(inside) != null;
        values.keySet()
                .removeIf(
                        key -> !inside.hasKey(key) && (whole || (of(inside) == this && ThreadLocals.hasAccessor(key))));
        return Context.of(values);
    }

    /** Completes if the call is cancelled, without waiting for one of its threads. */
    public Mono<Void> cancellation() {
        return Mono.create(sink -> sink.onDispose(onCancel(sink::success)));
    }

    /** Puts the request's locale back on the thread, as Spring's validation clears it. */
    public void restoreLocale() {
        LocaleContextHolder.setLocaleContext(
                context.<LocaleContext>getOrDefault(LocaleContextThreadLocalAccessor.KEY, null));
    }

    /** Like {@code subscribeOn}: creates a source of one value at most, and subscribes to it, as part of this call. */
    public <T> Mono<T> continueMono(Supplier<? extends Publisher<? extends T>> source) {
        return MonoOffload.create(call -> source.get(), subscriber -> subscriber.continueIn(this));
    }

    /** As {@link #continueMono}. Demand and cancellation reach the source as part of this call too. */
    public <T> Flux<T> continueFlux(Supplier<? extends Publisher<? extends T>> source) {
        return FluxOffload.create(call -> source.get(), subscriber -> subscriber.continueIn(this));
    }

    /**
     * As {@link #continueFlux}, for a subscriber of the library's own that runs no application code, and so needs no
     * thread-locals of its own. {@code release} takes the elements that come after a cancellation: a discard hook would
     * be seen by the source too, and makes {@code Flux.fromStream} read a sized stream to its end.
     */
    public <T> void subscribe(Publisher<? extends T> source, CoreSubscriber<T> subscriber, Consumer<T> release) {
        FluxOffload.Subscriber<T> stream = new FluxOffload.Subscriber<>(subscriber, call -> source, release);
        // The call's own cancellation would wait for the task that this source may be holding. And if a write fails
        // before it has begun, Spring does not cancel the source at all.
        stream.continueIn(this, () -> onEnd(stream::cancel));
    }

    /** As {@link #publish(Mono)}, in the subscriber's call if it has one. For a source that is made before that. */
    public static <T> Mono<T> publishInSubscribersCall(Mono<T> source) {
        return Mono.deferContextual(context -> {
            Call call = of(context);
            return call == null ? source : call.publish(source);
        });
    }

    /** Like {@code publishOn}: delivers a source's signals as part of this call, whichever thread sends them. */
    public <T> Mono<T> publish(Mono<T> source) {
        return Mono.deferContextual(
                subscriber -> source.publishOn(new CallScheduler(this, subscriber, this::newWorker)));
    }

    /** As {@link #publish(Mono)}. */
    public <T> Flux<T> publish(Flux<T> source) {
        return publish(source, this::newWorker);
    }

    /** As {@link #publish(Flux)}, but see {@link #setBinding}. The elements may be dropped, so they must need no release. */
    public <T> Flux<T> publishBody(Flux<T> body) {
        return publish(body, () -> newWorker().rejecting(this::unstartedHandler));
    }

    /**
     * Whether the call is still binding its handler's arguments. If its body then has to wait for a permit, it can be rejected as a new
     * request would be: otherwise, slow uploads would all be admitted to a scheduler that only looks idle.
     */
    public void setBinding(boolean binding) {
        this.binding = binding;
    }

    public boolean wasRejectedWhileBinding() {
        return rejectedWhileBinding;
    }

    /** A task that is running may be the handler, waiting for its body. */
    private @Nullable Rejectable unstartedHandler() {
        OffloadSubscriber<?> subscriber = root.get();
        Task last = latest;
        if (!binding || subscriber == null || (last != null && last.waitingAncestor() != null)) {
            return null;
        }
        return rejection -> {
            rejectedWhileBinding = true;
            subscriber.reject(rejection);
        };
    }

    private <T> Flux<T> publish(Flux<T> source, Supplier<SerialWorker> workers) {
        // Fusion would let either side run the other's operators on its own thread.
        return Flux.deferContextual(subscriber -> source.hide()
                .publishOn(new CallScheduler(this, subscriber, workers), PREFETCH)
                .hide());
    }

    /**
     * Runs work as a continuation, beside the call's other tasks or, for a subscriber inside a transaction, on that
     * transaction's thread. With {@code inPlace} it runs at once if the current thread will do.
     */
    public void execute(Runnable work, ContextView subscriber, boolean inPlace) {
        if (inPlace) {
            executor(newWorker(), subscriber).execute(work);
            return;
        }
        PinnedThread pinned = PinnedThread.of(subscriber);
        Runnable inContext = () -> runInPlace(work);
        if (pinned == null || !pinned.tryEnqueue(inContext)) {
            newWorker().add(inContext, false);
        }
    }

    /** Waits, before the call's first task, for the part of its context that is not at hand. */
    void completeContext(Mono<Context> pending, Runnable then) {
        Disposable lookUp = pending.subscribe(
                complete -> {
                    context = complete;
                    then.run();
                },
                this::failed,
                null,
                context);
        onCancel(lookUp::dispose);
    }

    SerialWorker newWorker() {
        return new SerialWorker(pool, this, () -> latest, true);
    }

    /**
     * Returns an executor of this call's continuations, which runs them in order. It runs one at once if it is idle and
     * the current thread is the call's. For a subscriber inside a transaction, they run on the transaction's thread.
     */
    Executor executor(SerialWorker worker, ContextView subscriber) {
        PinnedThread pinned = PinnedThread.of(subscriber);
        return work -> {
            Runnable inContext = () -> runInPlace(work);
            if (pinned == null || !pinned.tryExecute(inContext)) {
                worker.add(inContext, ownsCurrentThread());
            }
        };
    }

    /** Runs work on a thread that the call has already, but that may have a subscriber's context just now. */
    void runInPlace(Runnable work) {
        latest = Task.current();
        try {
            if (of(Caller.current()) == this) {
                work.run();
            } else {
                try (Scope _ = ThreadLocals.setFrom(context)) {
                    work.run();
                }
            }
        } catch (Throwable error) {
            failed(error);
        }
    }

    void subscriptionStarted(OffloadSubscriber<?> subscriber) {
        if (root.compareAndSet(null, subscriber)) {
            // A route's task has handed over its ServerResponse, and goes on to produce the body.
            setFinishing(false);
        }
    }

    /** Returns whether that was the outermost subscription. */
    boolean subscriptionEnded(OffloadSubscriber<?> subscriber, boolean byCancellation) {
        if (!root.compareAndSet(subscriber, null)) {
            return false;
        }
        if (byCancellation) {
            cancelled = true;
        }
        endListeners.forEach(Runnable::run);
        return true;
    }

    /** The listener runs when the outermost subscription has ended, at once if none is open. It may run again. */
    public Disposable onEnd(Runnable listener) {
        endListeners.add(listener);
        if (root.get() == null || cancelled) {
            listener.run();
        }
        return () -> endListeners.remove(listener);
    }

    /** Runs a clean-up on one of the call's threads when the call has ended, if the condition holds then. */
    public void cleanUpOnEnd(BooleanSupplier isNeeded, Runnable cleanUp) {
        onEnd(() -> {
            if (isNeeded.getAsBoolean()) {
                continueMono(() -> Mono.fromRunnable(cleanUp)).subscribe();
            }
        });
    }

    public Disposable onCancel(Runnable listener) {
        return onEnd(() -> {
            if (cancelled) {
                listener.run();
            }
        });
    }

    @Override
    public String operation() {
        return operation.name;
    }

    @Override
    public Object callSite() {
        return operation.callSite;
    }

    @Override
    public @Nullable WebRequest request() {
        return request;
    }

    @Override
    public boolean isFirstOfRequest() {
        return firstOfRequest;
    }

    @Override
    public boolean ownsCurrentThread() {
        return TaskOwner.super.ownsCurrentThread() || (host != null && host.isCurrent());
    }

    @Override
    public void run(Runnable work) {
        latest = Task.current();
        try {
            hooks.run(() -> ThreadLocals.runTask(context, work, this::failed));
        } finally {
            ThreadLocals.clearWorker();
        }
    }

    @Override
    public void failed(Throwable error) {
        OffloadSubscriber<?> subscriber = root.get();
        if (subscriber == null || !subscriber.abort(() -> error)) {
            log.error(
                    "{} failed on scheduler '{}'",
                    operation.name,
                    pool.settings().name(),
                    error);
        }
    }
}
