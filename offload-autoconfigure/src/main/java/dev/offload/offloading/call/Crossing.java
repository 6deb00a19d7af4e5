package dev.offload.offloading.call;

import dev.offload.OffloadRejectedException;
import dev.offload.offloading.scheduler.Refusable;
import dev.offload.offloading.scheduler.Task;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscription;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Operators;
import reactor.util.context.Context;

/**
 * One subscription whose source is created, subscribed to, asked for more and cancelled on a call's scheduler. Signals
 * go to the subscriber from wherever the source sends them.
 *
 * <p>Demand and cancellation from other threads wait for the source's next element, or for the end of its turn, so that
 * a resource is not closed under a read. A source that holds its thread and sends nothing may be waiting for exactly
 * those, as a loop in {@code Flux.create} does; after a moment they reach it from a second thread.
 */
final class Crossing<T> implements CoreSubscriber<T>, Subscription, Refusable {

    enum Shape {
        MONO,
        FLUX,
        REQUEST
    }

    private static final long PATIENCE_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

    private final Call call;
    private final Function<Call, ? extends Publisher<? extends T>> source;
    private final Shape shape;
    private final Outlet<T> outlet;
    private Context context = Context.empty();
    private @Nullable Task admission;

    private @Nullable Consumer<T> release;

    // Guarded by this.
    private @Nullable Subscription upstream;
    private long demand;
    private long forwarded;
    private long pendingSince;
    private boolean unbounded;
    private int turns = 1;
    private boolean timing;
    private boolean open;
    private boolean started;

    /** The source has ended, or has been told to. */
    private boolean over;

    private volatile boolean pending;
    private volatile boolean cancelled;
    private final AtomicLong received = new AtomicLong();

    Crossing(
            Call call,
            CoreSubscriber<? super T> subscriber,
            Function<Call, ? extends Publisher<? extends T>> source,
            Shape shape) {
        this.call = call;
        this.source = source;
        this.shape = shape;
        this.outlet = new Outlet<>(subscriber, shape != Shape.FLUX);
    }

    /** Asks the scheduler to admit the call. */
    void admit(@Nullable Task parent) {
        context = call.context.values().put(Call.class, call);
        call.main = this;
        Turn turn = new Turn(Task.Kind.CALL, parent, true);
        admission = turn;
        outlet.subscribe(this);
        call.pool.submit(turn);
    }

    /** Goes on with a call that was admitted before. */
    void resume(@Nullable Consumer<T> release) {
        this.release = release;
        context = outlet.context();
        if (Call.of(context) != call) {
            context = call.context.values().putAll(context.readOnly()).put(Call.class, call);
        }
        Crossing<?> main = call.main;
        if (main == null || !(main.outlet.isWaiting() || main.cancelled)) {
            call.main = this;
        }
        outlet.subscribe(this);
        if (Call.current() == call) {
            takeTurn(true);
        } else {
            call.pool.submit(new Turn(Task.Kind.CONTINUATION, call.latest, true));
        }
    }

    private void takeTurn(boolean first) {
        try {
            if (first && begin()) {
                source.apply(call).subscribe(this);
            }
        } catch (Throwable error) {
            fail(error);
        }
        do {
            try {
                forward();
            } catch (Throwable error) {
                fail(error);
            }
        } while (!endTurn());
    }

    private synchronized boolean begin() {
        started = !cancelled;
        over = cancelled;
        return started;
    }

    private synchronized boolean endTurn() {
        if (pending && upstream != null && !over) {
            return false;
        }
        turns--;
        if (shape != Shape.REQUEST && !over && !open) {
            open = true;
            call.pool.opened(this);
        }
        return true;
    }

    /** Passes on the demand or the cancellation that has come in. Runs on one of the call's threads. */
    private void forward() {
        if (!pending) {
            return;
        }
        Subscription target;
        long amount;
        synchronized (this) {
            target = upstream;
            if (target == null || over) {
                return;
            }
            pending = false;
            amount = cancelled ? -1 : demand;
            forwarded = Operators.addCap(forwarded, demand);
            demand = 0;
            if (cancelled) {
                markOver();
            }
        }
        if (amount < 0) {
            target.cancel();
        } else if (amount > 0) {
            target.request(amount);
        }
    }

    private synchronized void markOver() {
        over = true;
        if (open) {
            open = false;
            call.pool.closed(this);
        }
    }

    /** Sees to it that {@link #forward} runs. */
    private void nudge() {
        boolean here = Call.current() == call;
        boolean busy;
        synchronized (this) {
            if (upstream == null || over || !pending) {
                return;
            }
            busy = turns > 0;
            if (busy && !here) {
                pendingSince = System.nanoTime();
                if (timing || !(call.operation.listensForCancel || admission == null)) {
                    return;
                }
                timing = true;
            } else if (!busy) {
                turns++;
            }
        }
        if (busy && here) {
            forward();
        } else if (busy) {
            call.timer().after(PATIENCE_NANOS, this::overtake);
        } else if (here) {
            takeTurn(false);
        } else {
            call.pool.submit(new Turn(Task.Kind.CONTINUATION, call.latest, false));
        }
    }

    private void overtake() {
        synchronized (this) {
            // A source that still owes an element will find the new demand when it sends that.
            timing = pending && !over && (cancelled || received.get() >= forwarded);
            if (!timing) {
                return;
            }
            long left = pendingSince + PATIENCE_NANOS - System.nanoTime();
            if (left > 0) {
                call.timer().after(left, this::overtake);
                return;
            }
            timing = false;
            turns++;
        }
        call.pool.submit(new Turn(Task.Kind.CONTINUATION, call.latest, false));
    }

    @Override
    public void request(long amount) {
        if (amount <= 0) {
            abort(new IllegalArgumentException("Rule 3.9 of Reactive Streams: demand must be positive, not " + amount));
            return;
        }
        synchronized (this) {
            if (unbounded) {
                return;
            }
            demand = shape == Shape.FLUX ? Operators.addCap(demand, amount) : Long.MAX_VALUE;
            unbounded = demand == Long.MAX_VALUE;
            pending = true;
            if (upstream == null) {
                return;
            }
        }
        nudge();
    }

    @Override
    public void cancel() {
        if (outlet.leave()) {
            boolean ran = stop();
            if (admission != null) {
                call.pool.countCancellation(ran);
            }
        }
    }

    /** Ends the subscription with an error that is not the source's. Returns false if it had ended already. */
    boolean abort(Throwable error) {
        return abort(() -> error);
    }

    @Override
    public void refuse(Supplier<OffloadRejectedException> rejection) {
        abort(rejection);
    }

    private boolean abort(Supplier<? extends Throwable> error) {
        return outlet.abort(() -> {
            stop();
            return error.get();
        });
    }

    /** Keeps the source from starting, or has it cancelled. Returns whether it had started. */
    private boolean stop() {
        boolean ran;
        synchronized (this) {
            cancelled = true;
            pending = true;
            ran = started;
        }
        if (admission != null) {
            // A subscriber that has had elements and wants no more was not lost to the queue.
            boolean served = received.get() > 0;
            if (!served) {
                call.pool.cancel(admission);
            }
            Task latest = call.latest;
            if (latest != null && (served || latest != admission)) {
                call.pool.interrupt(latest);
            }
        }
        nudge();
        return ran;
    }

    boolean isCancelled() {
        return cancelled;
    }

    /** Something was thrown through the source, perhaps by the subscriber, so the source will send no ending. */
    private void fail(Throwable error) {
        stop();
        synchronized (this) {
            if (upstream == null) {
                markOver();
            }
        }
        if (!outlet.end(error)) {
            dropped(error);
        }
    }

    @Override
    public Context currentContext() {
        return context;
    }

    @Override
    public void onSubscribe(Subscription subscription) {
        synchronized (this) {
            upstream = subscription;
        }
        nudge();
    }

    @Override
    public void onNext(T value) {
        received.lazySet(received.get() + 1);
        if (shape != Shape.FLUX) {

            call.finishing();
        }
        if (cancelled || !outlet.next(value)) {
            discard(value);
        }
        if (pending && Call.current() == call) {
            forward();
        }
    }

    @Override
    public void onError(Throwable error) {
        ended();
        if (cancelled || !outlet.end(error)) {
            dropped(error);
        }
    }

    @Override
    public void onComplete() {
        ended();
        if (!cancelled) {
            outlet.end(null);
        }
    }

    private void ended() {

        markOver();
        if (admission != null) {
            call.finishing();
        }
    }

    private void discard(T value) {
        if (release == null) {
            Operators.onDiscard(value, context);
        } else {
            release.accept(value);
        }
    }

    private void dropped(Throwable error) {
        // Whoever sets interrupt-on-cancel has asked for this one.
        if (!(error instanceof InterruptedException && call.pool.settings().interruptOnCancel())) {
            Operators.onErrorDropped(error, context);
        }
    }

    private final class Turn extends Task {

        private final boolean first;

        Turn(Kind kind, @Nullable Task parent, boolean first) {
            super(call.pool, kind, call, parent);
            this.first = first;
        }

        @Override
        protected void run() {
            takeTurn(first);
        }

        @Override
        public void refuse(Supplier<OffloadRejectedException> rejection) {
            abort(rejection);
        }
    }
}
