package dev.offload.offloading.call;

import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.CoreSubscriber;
import reactor.core.Scannable;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Operators;

/** Like Reactor's {@code MonoSubscribeOn}, for a source that is created and subscribed to as part of a {@link Call}. */
final class MonoOffload<T> extends Mono<T> implements Scannable {
    private final Function<Call, ? extends Publisher<? extends T>> source;
    private final Consumer<OffloadSubscriber<T>> start;

    private MonoOffload(Function<Call, ? extends Publisher<? extends T>> source, Consumer<OffloadSubscriber<T>> start) {
        this.source = source;
        this.start = start;
    }

    /** {@code start} either admits a new call for the subscriber, or continues an existing one. */
    static <T> Mono<T> create(
            Function<Call, ? extends Publisher<? extends T>> source, Consumer<OffloadSubscriber<T>> start) {
        return onAssembly(new MonoOffload<>(source, start));
    }

    @Override
    public void subscribe(CoreSubscriber<? super T> actual) {
        start.accept(new Subscriber<>(ContextSwitchSubscriber.ifNeeded(actual), source));
    }

    @Override
    @SuppressWarnings("rawtypes")
    public @Nullable Object scanUnsafe(Attr key) {
        return key == Attr.RUN_STYLE ? Attr.RunStyle.ASYNC : null;
    }

    /** A value is a terminal signal here, so exactly one of value, completion, error and cancellation takes effect. */
    private static final class Subscriber<T> extends OffloadSubscriber<T> {
        Subscriber(CoreSubscriber<? super T> actual, Function<Call, ? extends Publisher<? extends T>> source) {
            super(actual, source);
        }

        @Override
        public void onNext(T value) {
            if (!sourceTerminated()) {
                Operators.onDiscard(value, actual.currentContext());
                return;
            }
            try {
                actual.onNext(value);
            } catch (Throwable fatal) {
                // Operators rethrow errors such as a LinkageError, and the subscriber would wait for ever.
                actual.onError(fatal);
                return;
            }
            actual.onComplete();
        }

        @Override
        public void onComplete() {
            if (sourceTerminated()) {
                actual.onComplete();
            }
        }

        @Override
        boolean isStream() {
            return false;
        }

        @Override
        void signalError(Throwable error) {
            actual.onError(error);
        }
    }
}
