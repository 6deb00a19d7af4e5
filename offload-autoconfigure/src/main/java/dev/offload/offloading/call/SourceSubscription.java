package dev.offload.offloading.call;

import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscription;
import reactor.core.publisher.Operators;

/**
 * Passes demand and cancellation to a source on its call's threads.
 *
 * <p>While the source holds a thread, signals from other threads wait for its next element or for it to return, so that
 * a resource is not closed during a read. But a source that holds its thread and sends nothing may be waiting for just
 * those signals, as a loop in {@code Flux.create} does. After {@link #SILENCE_NANOS} they reach it from a second thread,
 * as Reactor's own sources allow.
 */
final class SourceSubscription implements Subscription {
    private static final long SILENCE_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

    private final Call call;
    private final Executor worker;
    private final OffloadSubscriber<?> subscriber;
    private final boolean maySignalFromSecondThread;
    private final @Nullable QueueWaitInterrupter interrupter;

    /** Demand that has not been forwarded yet. */
    private final AtomicLong requested = new AtomicLong();

    /** Demand that has been forwarded, and elements that have come. */
    private final AtomicLong forwarded = new AtomicLong();

    private final AtomicLong produced = new AtomicLong();
    private final AtomicBoolean drainScheduled = new AtomicBoolean();
    private final AtomicBoolean timerScheduled = new AtomicBoolean();

    /** Set when the source has terminated or has been cancelled. Nothing is forwarded afterwards. */
    private final AtomicBoolean terminated = new AtomicBoolean();

    private volatile @Nullable Subscription subscription;
    private volatile boolean cancelled;

    /** The thread of the worker's job that is inside the source. */
    private volatile @Nullable Thread inside;

    private volatile boolean awaitedAtShutdown;

    SourceSubscription(Call call, Executor worker, OffloadSubscriber<?> subscriber, boolean maySignalFromSecondThread) {
        this.call = call;
        this.worker = worker;
        this.subscriber = subscriber;
        this.maySignalFromSecondThread = maySignalFromSecondThread;
        this.interrupter =
                subscriber.isStream() && !call.joinsTransaction() ? new QueueWaitInterrupter(call.timer()) : null;
    }

    /** The worker's first job. A source that may outlive it is registered with the pool, for its shutdown. */
    void subscribe(Runnable subscribeToSource, boolean awaitAtShutdown) {
        if (awaitAtShutdown && subscriber.isStream()) {
            register();
        }
        runInSource(subscribeToSource);
        if (awaitAtShutdown && !awaitedAtShutdown && !terminated.get()) {
            register();
        }
    }

    private void register() {
        call.pool.opened(subscriber);
        awaitedAtShutdown = true;
        if (terminated.get()) {
            call.pool.closed(subscriber);
        }
    }

    void set(Subscription source) {
        if (Operators.validate(subscription, source)) {
            subscription = source;
            forwardIfPending();
        }
    }

    @Nullable
    Subscription subscription() {
        return subscription;
    }

    void countElement() {
        produced.lazySet(produced.get() + 1);
    }

    boolean hasProduced() {
        return produced.get() > 0;
    }

    boolean isOwedElements() {
        return produced.get() < forwarded.get();
    }

    boolean wasInterrupted() {
        return interrupter != null && interrupter.hasInterrupted();
    }

    /** Returns true for the first call. */
    boolean markTerminated() {
        if (interrupter != null) {
            interrupter.clearFlag();
        }
        boolean first = !terminated.getAndSet(true);
        if (first && awaitedAtShutdown) {
            call.pool.closed(subscriber);
        }
        return first;
    }

    @Override
    public void request(long amount) {
        if (forwarded.get() != Long.MAX_VALUE) {
            requested.accumulateAndGet(amount, Operators::addCap);
            forwardIfPending();
        }
    }

    @Override
    public void cancel() {
        if (interrupter != null && call.isCancelled()) {
            // Under interrupt-on-cancel. The call's latest task may be one that only brought demand.
            interrupter.tasksInside().forEach(call.pool::interrupt);
        }
        cancelled = true;
        forwardIfPending();
        if (interrupter != null) {
            interrupter.cancelled();
        }
    }

    private boolean isPending() {
        return (cancelled || requested.get() > 0) && subscription != null && !terminated.get();
    }

    void forwardIfPending() {
        if (!isPending()) {
            return;
        }
        Thread current = inside;
        if (current == Thread.currentThread()) {
            call.runInPlace(() -> guarded(this::forward));
            return;
        }
        if (current != null && maySignalFromSecondThread) {
            startTimer();
        }
        if (!drainScheduled.getAndSet(true)) {
            worker.execute(() -> runInSource(this::drain));
        }
    }

    private void drain() {
        drainScheduled.set(false);
        forward();
    }

    private void forward() {
        Subscription source = Objects.requireNonNull(subscription);
        if (cancelled) {
            if (markTerminated()) {
                source.cancel();
            }
        } else if (!terminated.get()) {
            long amount = requested.getAndSet(0);
            if (amount > 0) {
                forwarded.accumulateAndGet(amount, Operators::addCap);
                source.request(amount);
            }
        }
    }

    private void runInSource(Runnable job) {
        Thread outer = inside;
        inside = Thread.currentThread();
        try {
            guarded(job);
        } finally {
            inside = outer;
        }
    }

    private void guarded(Runnable job) {
        try {
            if (interrupter == null) {
                job.run();
            } else {
                interrupter.watch(job);
            }
        } catch (Throwable error) {
            if (subscription == null) {
                markTerminated();
            }
            subscriber.thrown(error);
        }
    }

    private void startTimer() {
        if (!timerScheduled.getAndSet(true)) {
            long producedBefore = produced.get();
            call.timer().after(SILENCE_NANOS, () -> checkSilence(producedBefore));
        }
    }

    private void checkSilence(long producedBefore) {
        timerScheduled.set(false);
        // A source that still owes an element will find the new demand when it sends that.
        if (inside == null || !isPending() || (!cancelled && isOwedElements())) {
            return;
        }
        if (produced.get() == producedBefore) {
            call.newWorker().add(() -> guarded(this::forward), false);
        } else {
            startTimer();
        }
    }
}
