package dev.offload.offloading.context;

import java.util.HashSet;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscription;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.ConnectableFlux;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Hooks;
import reactor.core.publisher.Operators;
import reactor.util.context.Context;

/**
 * Gives each subscriber of a cached or shared publisher its own thread-locals. Reactor's automatic propagation leaves
 * them those of the first subscriber, but it does reset them around a lifted operator, so this lifts those publishers
 * with a function that changes nothing else. The hook is global, and stays until its last instance is closed.
 */
public final class MulticastHook implements AutoCloseable {
    /**
     * A Reactor context key that shared work does not see. Its value ties work to one subscriber's transaction, which the
     * other subscribers would then run in.
     */
    public static final Object UNSHARED = new Object();

    private static final String KEY = MulticastHook.class.getName();
    private static final Set<MulticastHook> OPEN = new HashSet<>();

    /** Reactor has no public type for these operators. {@code share()} hides its {@code ConnectableFlux} from hooks. */
    private static final Pattern MULTICAST_OPERATORS =
            Pattern.compile("reactor\\.core\\.publisher\\.(MonoCache|FluxRefCount).*");

    private static final String GROUP_BY = "reactor.core.publisher.FluxGroupBy";

    private static final ClassValue<UnaryOperator<Object>> DECORATORS = new ClassValue<>() {
        @Override
        protected UnaryOperator<Object> computeValue(Class<?> type) {
            if (ConnectableFlux.class.isAssignableFrom(type)
                    || MULTICAST_OPERATORS.matcher(type.getName()).matches()) {
                return MulticastHook::lift;
            }
            // Each group is a publisher that another request may subscribe to, and no hook sees it.
            return type.getName().equals(GROUP_BY)
                    ? groups -> Flux.from((Publisher<?>) groups).map(MulticastHook::lift)
                    : UnaryOperator.identity();
        }
    };

    private static final Function<? super Publisher<Object>, ? extends Publisher<Object>> LIFT =
            Operators.liftPublisher((publisher, subscriber) ->
                    subscriber.currentContext().hasKey(UNSHARED) ? new Unshared(subscriber) : subscriber);

    public MulticastHook() {
        synchronized (OPEN) {
            OPEN.add(this);
            Hooks.onEachOperator(KEY, hook());
        }
    }

    /** It runs for every operator, and a cast to {@code Publisher}, which is an interface, would cost more than the rest. */
    @SuppressWarnings("unchecked")
    private static Function<Publisher<Object>, Publisher<Object>> hook() {
        Function<Object, Object> untyped =
                operator -> DECORATORS.get(operator.getClass()).apply(operator);
        return (Function<Publisher<Object>, Publisher<Object>>) (Function<?, ?>) untyped;
    }

    @SuppressWarnings("unchecked")
    private static Publisher<Object> lift(Object publisher) {
        return LIFT.apply((Publisher<Object>) publisher);
    }

    @Override
    public void close() {
        synchronized (OPEN) {
            if (OPEN.remove(this) && OPEN.isEmpty()) {
                Hooks.resetOnEachOperator(KEY);
            }
        }
    }

    private record Unshared(CoreSubscriber<? super Object> actual) implements CoreSubscriber<Object> {
        @Override
        public Context currentContext() {
            return actual.currentContext().delete(UNSHARED);
        }

        @Override
        public void onSubscribe(Subscription subscription) {
            actual.onSubscribe(subscription);
        }

        @Override
        public void onNext(Object value) {
            actual.onNext(value);
        }

        @Override
        public void onError(Throwable error) {
            actual.onError(error);
        }

        @Override
        public void onComplete() {
            actual.onComplete();
        }
    }
}
