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
    private int emitting;
    private @Nullable Runnable ending;

    Outlet(Subscriber<? super T> subscriber) {
        this.subscriber = subscriber;
    }

    /** Comes first, on the thread that made this. */
    void subscribe(Subscription subscription) {
        Objects.requireNonNull(subscriber).onSubscribe(subscription);
    }

    synchronized boolean isOpen() {
        return subscriber != null;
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

    boolean error(Throwable error) {
        return end(error);
    }

    boolean complete() {
        return end(null);
    }

    synchronized boolean close() {
        boolean wasOpen = subscriber != null;
        subscriber = null;
        return wasOpen;
    }

    private boolean end(@Nullable Throwable error) {
        Runnable signal;
        synchronized (this) {
            Subscriber<? super T> target = subscriber;
            if (target == null) {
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
