package dev.offload.offloading.context;

import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;
import reactor.core.publisher.ConnectableFlux;
import reactor.core.publisher.Hooks;
import reactor.core.publisher.Operators;

/**
 * Gives each subscriber of a cached or shared publisher its own thread-locals. Reactor's automatic propagation leaves
 * them those of the first subscriber, but it does reset them around a lifted operator, so this lifts those publishers
 * with a function that changes nothing. The hook is global, and stays until its last instance is closed.
 */
public final class MulticastHook implements AutoCloseable {
    private static final String KEY = MulticastHook.class.getName();
    private static final Set<MulticastHook> OPEN = new HashSet<>();

    /** Reactor has no public type for these operators. {@code share()} hides its {@code ConnectableFlux} from hooks. */
    private static final Pattern MULTICAST_OPERATORS =
            Pattern.compile("reactor\\.core\\.publisher\\.(MonoCache|FluxRefCount).*");

    private static final ClassValue<Boolean> MULTICASTS = new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
            return ConnectableFlux.class.isAssignableFrom(type)
                    || MULTICAST_OPERATORS.matcher(type.getName()).matches();
        }
    };

    public MulticastHook() {
        synchronized (OPEN) {
            OPEN.add(this);
            Hooks.onEachOperator(
                    KEY,
                    Operators.liftPublisher(
                            publisher -> MULTICASTS.get(publisher.getClass()), (publisher, subscriber) -> subscriber));
        }
    }

    @Override
    public void close() {
        synchronized (OPEN) {
            if (OPEN.remove(this) && OPEN.isEmpty()) {
                Hooks.resetOnEachOperator(KEY);
            }
        }
    }
}
