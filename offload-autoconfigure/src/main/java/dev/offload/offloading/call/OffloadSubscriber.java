package dev.offload.offloading.call;

import dev.offload.OffloadRejectedException;
import dev.offload.offloading.context.Caller;
import dev.offload.offloading.context.RequestInfo;
import dev.offload.offloading.scheduler.OpenWork;
import dev.offload.offloading.scheduler.SerialWorker;
import dev.offload.offloading.scheduler.Task;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscription;
import reactor.core.CoreSubscriber;
import reactor.core.Scannable;
import reactor.core.publisher.Operators;
import reactor.util.context.Context;

/**
 * What the {@code Mono} and {@code Flux} operators share: how a subscription starts, and how it ends exactly once.
 * Signals go downstream on whichever thread the source sends them. Demand and cancellation go upstream through a {@link
 * SourceSubscription}.
 */
abstract class OffloadSubscriber<T> implements CoreSubscriber<T>, Subscription, Scannable, OpenWork {
    final CoreSubscriber<? super T> actual;
    private final Function<Call, ? extends Publisher<? extends T>> source;

    /** Set by whichever comes first: the source's terminal signal, a cancellation or a rejection. */
    private final AtomicBoolean done = new AtomicBoolean();

    /** Set by whichever comes first: the start of the source, or a cancellation or rejection that prevents it. */
    private final AtomicBoolean startDecided = new AtomicBoolean();

    /** Set once, before {@code onSubscribe}. */
    private @Nullable Binding binding;

    /**
     * @param context null if it is the call's own
     * @param admission the call's first task, if this subscription is the one that is admitted
     */
    private record Binding(
            Call call,
            @Nullable Context context,
            SourceSubscription upstream,
            @Nullable Task admission) {}

    OffloadSubscriber(CoreSubscriber<? super T> actual, Function<Call, ? extends Publisher<? extends T>> source) {
        this.actual = actual;
        this.source = source;
    }

    /** Sends an error downstream. Called once at most. */
    abstract void signalError(Throwable error);

    abstract boolean isStream();

    /** Starts a new call. Returns its first task, which the caller must submit. */
    final Task admit(Call call, @Nullable Task parent, boolean awaitedAtShutdown) {
        SerialWorker worker = call.newWorker();
        Task admission = worker.prepareCall(() -> subscribeToSource(awaitedAtShutdown), parent, this);
        bind(call, null, call.executor(worker, call.context()), admission);
        return admission;
    }

    /** Starts a new call on the thread of the transaction that it joins, once the returned action is run. */
    final Runnable join(Call call) {
        Executor executor = call.executor(call.newWorker(), call.context());
        bind(call, null, executor, null);
        return () -> executor.execute(() -> subscribeToSource(false));
    }

    /** Starts as a continuation of a call that has been admitted before. */
    final void continueIn(Call call) {
        continueIn(call, () -> {});
    }

    final void continueIn(Call call, Runnable beforeStart) {
        Context context = actual.currentContext();
        if (Call.of(context) != call) {
            Caller own = Objects.requireNonNull(Caller.of(call.context()));
            Caller downstream = Caller.of(context);
            // Nothing of another request's context may reach this call's code.
            boolean foreign = downstream != null && (own.request() == null || downstream.request() != own.request());
            context = foreign ? call.context() : own.putInto(call.context().putAll(context.readOnly()));
        }
        Executor executor = call.executor(call.newWorker(), context);
        bind(call, context, executor, null);
        beforeStart.run();
        executor.execute(() -> subscribeToSource(true));
    }

    private void bind(Call call, @Nullable Context context, Executor executor, @Nullable Task admission) {
        // A second thread would be outside of the transaction that the source is in.
        boolean secondThread = PinnedThread.of(context != null ? context : call.context()) == null
                && (admission == null || call.operation.observesCancellation);
        binding = new Binding(call, context, new SourceSubscription(call, executor, this, secondThread), admission);
        call.subscriptionStarted(this);
        actual.onSubscribe(this);
    }

    private Binding binding() {
        return Objects.requireNonNull(binding);
    }

    final SourceSubscription upstream() {
        return binding().upstream;
    }

    final boolean isDone() {
        return done.get();
    }

    private void subscribeToSource(boolean awaitedAtShutdown) {
        if (!startDecided.getAndSet(true)) {
            upstream().subscribe(() -> source.apply(binding().call).subscribe(this), awaitedAtShutdown);
        }
    }

    @Override
    public final Context currentContext() {
        Context own = binding().context;
        return own != null ? own : binding().call.context();
    }

    @Override
    public final void onSubscribe(Subscription subscription) {
        upstream().set(subscription);
    }

    @Override
    public final void request(long amount) {
        if (amount > 0) {
            upstream().request(amount);
        } else {
            abort(() -> new IllegalArgumentException(
                    "Rule 3.9 of Reactive Streams: demand must be positive, not " + amount));
        }
    }

    /** Records the source's terminal signal. Returns whether that is to go downstream. */
    final boolean sourceTerminated() {
        upstream().markTerminated();
        if (done.getAndSet(true)) {
            return false;
        }
        Call call = binding().call;
        if (call.subscriptionEnded(this, false)) {
            call.finishing();
        }
        return true;
    }

    @Override
    public final void onError(Throwable error) {
        if (sourceTerminated()) {
            signalError(error);
        } else {
            dropped(error);
        }
    }

    @Override
    public final void cancel() {
        if (!done.getAndSet(true)) {
            boolean started = stopSource();
            if (binding().admission != null) {
                binding().call.pool.countCancellation(started);
            }
        }
    }

    @Override
    public final void reject(Supplier<OffloadRejectedException> rejection) {
        abort(rejection);
    }

    @Override
    public final boolean isResponseStream() {
        RequestInfo request = Caller.requestOf(actual.currentContext());
        return isStream() && request != null && !request.isFinished();
    }

    @Override
    public final boolean awaitsSource() {
        return isStream() && upstream().isOwedElements();
    }

    /** Ends the subscription with an error that the source did not signal. Returns false if it had ended already. */
    final boolean abort(Supplier<? extends Throwable> error) {
        if (done.getAndSet(true)) {
            return false;
        }
        stopSource();
        signalError(error.get());
        return true;
    }

    /** Handles an exception that was thrown through the source, which will therefore send no terminal signal. */
    final void thrown(Throwable error) {
        if (!abort(() -> error)) {
            dropped(error);
        }
    }

    /** Keeps the source from starting, or cancels it. Returns whether it had started. */
    private boolean stopSource() {
        boolean started = startDecided.getAndSet(true);
        Call call = binding().call;
        call.subscriptionEnded(this, true);
        Task admission = binding().admission;
        if (admission != null) {
            // The wait queue must not count a subscriber that has had elements as one that gave up waiting.
            boolean served = upstream().hasProduced();
            if (!served) {
                call.pool.cancel(admission);
            }
            Task latest = call.latest;
            if (latest != null && (served || latest != admission)) {
                call.pool.interrupt(latest);
            }
        }
        upstream().cancel();
        return started;
    }

    private void dropped(Throwable error) {
        boolean causedByCancellation = upstream().wasInterrupted()
                || error instanceof CancellationException
                || (error instanceof InterruptedException
                        && binding().call.pool.settings().interruptOnCancel());
        if (!causedByCancellation) {
            Operators.onErrorDropped(error, currentContext());
        }
    }

    @Override
    @SuppressWarnings("rawtypes")
    public final @Nullable Object scanUnsafe(Attr key) {
        if (key == Attr.ACTUAL) {
            return actual;
        }
        if (key == Attr.PARENT) {
            return binding == null ? null : upstream().subscription();
        }
        if (key == Attr.TERMINATED) {
            return isDone();
        }
        return key == Attr.RUN_STYLE ? Attr.RunStyle.ASYNC : null;
    }
}
