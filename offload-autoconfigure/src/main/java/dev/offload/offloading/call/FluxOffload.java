package dev.offload.offloading.call;

import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.CoreSubscriber;
import reactor.core.Scannable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Operators;

/** Like Reactor's {@code FluxSubscribeOn}, for a source that is created and subscribed to as part of a {@link Call}. */
final class FluxOffload<T> extends Flux<T> implements Scannable {
    private final Function<Call, ? extends Publisher<? extends T>> source;
    private final Consumer<OffloadSubscriber<T>> start;

    private FluxOffload(Function<Call, ? extends Publisher<? extends T>> source, Consumer<OffloadSubscriber<T>> start) {
        this.source = source;
        this.start = start;
    }

    /** {@code start} either admits a new call for the subscriber, or continues an existing one. */
    static <T> Flux<T> create(
            Function<Call, ? extends Publisher<? extends T>> source, Consumer<OffloadSubscriber<T>> start) {
        return onAssembly(new FluxOffload<>(source, start));
    }

    @Override
    public void subscribe(CoreSubscriber<? super T> actual) {
        Consumer<T> discard = value -> Operators.onDiscard(value, actual.currentContext());
        start.accept(new Subscriber<T>(ContextSwitchSubscriber.ifNeeded(actual), source, discard));
    }

    @Override
    @SuppressWarnings("rawtypes")
    public @Nullable Object scanUnsafe(Attr key) {
        return key == Attr.RUN_STYLE ? Attr.RunStyle.ASYNC : null;
    }

    /**
     * A rejection can arrive from another thread during {@code onNext}, and then has to wait for it. Reactor's {@code
     * Operators.serialize} would lose the error that follows an {@code onNext} that threw.
     */
    static final class Subscriber<T> extends OffloadSubscriber<T> {
        private final Consumer<T> discard;

        /** The number of {@code onNext} calls in progress. Guarded by this, as is {@link #delayedError}. */
        private int emitting;

        private @Nullable Throwable delayedError;

        Subscriber(
                CoreSubscriber<? super T> actual,
                Function<Call, ? extends Publisher<? extends T>> source,
                Consumer<T> discard) {
            super(actual, source);
            this.discard = discard;
        }

        @Override
        public void onNext(T value) {
            upstream().countElement();
            if (beginEmitting()) {
                try {
                    actual.onNext(value);
                } finally {
                    endEmitting();
                }
            } else {
                discard.accept(value);
            }
            upstream().forwardIfPending();
        }

        private synchronized boolean beginEmitting() {
            if (isDone()) {
                return false;
            }
            emitting++;
            return true;
        }

        private void endEmitting() {
            Throwable error;
            synchronized (this) {
                error = --emitting == 0 ? delayedError : null;
            }
            if (error != null) {
                actual.onError(error);
            }
        }

        @Override
        public void onComplete() {
            if (sourceTerminated()) {
                actual.onComplete();
            }
        }

        @Override
        boolean isStream() {
            return true;
        }

        @Override
        void signalError(Throwable error) {
            synchronized (this) {
                if (emitting > 0) {
                    delayedError = error;
                    return;
                }
            }
            actual.onError(error);
        }
    }
}
