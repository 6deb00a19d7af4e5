package dev.offload.offloading.call;

import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscription;
import reactor.core.CoreSubscriber;
import reactor.util.context.Context;

/**
 * Gives a subscriber one ending at most, and never during an element, although a rejection may come from another thread
 * at any time. Lets go of the subscriber once it has ended or left.
 */
final class Outlet<T> {

    private @Nullable CoreSubscriber<? super T> subscriber;
    private final boolean single;
    private boolean answered;
    private int emitting;
    private @Nullable Runnable ending;

    /** With {@code single}, the first element is the answer, and only its completion may follow. */
    Outlet(CoreSubscriber<? super T> subscriber, boolean single) {
        this.single = single;
        this.subscriber = subscriber;
    }

    Context context() {
        return Objects.requireNonNull(subscriber).currentContext();
    }

    /** Comes before any signal, on the thread that made this. */
    void subscribe(Subscription subscription) {
        Objects.requireNonNull(subscriber).onSubscribe(subscription);
    }

    synchronized boolean isWaiting() {
        return subscriber != null && !answered;
    }

    /** This and the other methods return false, and do nothing, once the subscriber has ended or left. */
    boolean next(T value) {
        CoreSubscriber<? super T> target;
        synchronized (this) {
            target = subscriber;
            if (target == null) {
                return false;
            }
            emitting++;
            answered = single;
        }
        try {
            target.onNext(value);
        } finally {
            Runnable due;
            synchronized (this) {
                due = --emitting == 0 ? ending : null;
            }
            if (due != null) {
                due.run();
            }
        }
        return true;
    }

    /** The source's own ending: an error, or null for completion. */
    boolean end(@Nullable Throwable error) {
        CoreSubscriber<? super T> target = take(true);
        if (target != null) {
            signal(error == null ? target::onComplete : () -> target.onError(error));
        }
        return target != null;
    }

    /** An ending from elsewhere, which is too late once there is an answer. Asks for the error only if it is not. */
    boolean abort(Supplier<? extends Throwable> error) {
        CoreSubscriber<? super T> target = take(false);
        if (target != null) {
            Throwable known = error.get();
            signal(() -> target.onError(known));
        }
        return target != null;
    }

    /** Returns whether the subscriber was still waiting. */
    synchronized boolean leave() {
        return take(true) != null && !answered;
    }

    private synchronized @Nullable CoreSubscriber<? super T> take(boolean evenIfAnswered) {
        CoreSubscriber<? super T> target = evenIfAnswered || !answered ? subscriber : null;
        if (target != null) {
            subscriber = null;
        }
        return target;
    }

    private void signal(Runnable last) {
        synchronized (this) {
            if (emitting > 0) {
                ending = last;
                return;
            }
        }
        last.run();
    }
}
