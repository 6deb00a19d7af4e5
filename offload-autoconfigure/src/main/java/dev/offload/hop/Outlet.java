package dev.offload.hop;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscriber;
import org.reactivestreams.Subscription;

/**
 * Gives a subscriber one ending at most, and never during an element, although a rejection may come from another thread
 * at any time. Lets go of the subscriber once it has ended or left.
 */
final class Outlet<T> {

    private @Nullable Subscriber<? super T> subscriber;
    private final boolean single;
    private boolean answered;
    private int emitting;
    private @Nullable Runnable ending;

    /** With {@code single}, the first element is the answer, and only its completion may follow. */
    Outlet(Subscriber<? super T> subscriber, boolean single) {
        this.single = single;
        this.subscriber = subscriber;
    }

    /** Comes first, on the thread that made this. */
    void subscribe(Subscription subscription) {
        Objects.requireNonNull(subscriber).onSubscribe(subscription);
    }

    synchronized boolean isWaiting() {
        return subscriber != null && !answered;
    }

    /** This and the other methods return false, and do nothing, once the subscriber has ended or left. */
    boolean next(T value) {
        Subscriber<? super T> target;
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
        return end(error, false);
    }

    /** An ending from elsewhere, which comes too late once there is an answer. */
    boolean abort(Throwable error) {
        return end(error, true);
    }

    /** Returns whether the subscriber was still waiting. */
    synchronized boolean leave() {
        boolean waiting = isWaiting();
        subscriber = null;
        return waiting;
    }

    private boolean end(@Nullable Throwable error, boolean unlessAnswered) {
        Runnable signal;
        synchronized (this) {
            Subscriber<? super T> target = subscriber;
            if (target == null || (answered && unlessAnswered)) {
                return false;
            }
            subscriber = null;
            signal = error == null ? target::onComplete : () -> target.onError(error);
            if (emitting > 0) {
                ending = signal;
                return true;
            }
        }
        signal.run();
        return true;
    }
}
