package dev.offload.offloading.context;

import io.micrometer.context.ContextRegistry;
import io.micrometer.context.ThreadLocalAccessor;
import io.micrometer.context.integration.Slf4jThreadLocalAccessor;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.context.i18n.LocaleContextThreadLocalAccessor;

/**
 * One application context's share of the accessors in Micrometer's global {@link ContextRegistry}. An accessor stays
 * until the last registration that needs it is closed, and never replaces one of the application's.
 */
public final class AccessorRegistration implements SmartInitializingSingleton, AutoCloseable {
    private static final ContextRegistry REGISTRY = ContextRegistry.getInstance();

    /** By key. Also the lock for all changes. */
    private static final Map<Object, Shared> SHARED = new HashMap<>();

    private final List<ThreadLocalAccessor<?>> needed = new ArrayList<>();

    private record Shared(ThreadLocalAccessor<?> accessor, Set<AccessorRegistration> users) {}

    public AccessorRegistration(List<String> mdcKeys, List<ThreadLocalAccessor<?>> others) {
        needed.add(new MdcAccessor(RequestInfo.ID_KEY));
        mdcKeys.forEach(key -> needed.add(new MdcAccessor(key)));
        needed.add(new LocaleContextThreadLocalAccessor());
        needed.addAll(others);
        needed.add(new CallerAccessor());
        synchronized (SHARED) {
            needed.forEach(this::register);
            sort();
        }
    }

    private void register(ThreadLocalAccessor<?> accessor) {
        Shared shared = SHARED.computeIfAbsent(accessor.key(), key -> new Shared(accessor, new HashSet<>()));
        shared.users.add(this);
        if (REGISTRY.getThreadLocalAccessors().stream()
                .noneMatch(other -> accessor.key().equals(other.key()))) {
            REGISTRY.registerThreadLocalAccessor(shared.accessor);
        }
    }

    /** The application's beans may have registered accessors since. */
    @Override
    public void afterSingletonsInstantiated() {
        synchronized (SHARED) {
            sort();
        }
    }

    /** Accessors run in the order of their registration, and registering one again moves it to the end. */
    private static void sort() {
        List<ThreadLocalAccessor<?>> current = List.copyOf(REGISTRY.getThreadLocalAccessors());
        List<ThreadLocalAccessor<?>> sorted = current.stream()
                .sorted(Comparator.comparingInt(AccessorRegistration::rank))
                .toList();
        if (!sorted.equals(current)) {
            sorted.forEach(REGISTRY::registerThreadLocalAccessor);
        }
    }

    private static int rank(ThreadLocalAccessor<?> accessor) {
        if (Slf4jThreadLocalAccessor.KEY.equals(accessor.key())) {
            // It replaces the whole MDC, and would erase what any earlier accessor wrote, such as trace ids.
            return 0;
        }
        // The application's accessors may override our MDC keys, and the caller's entries only fill gaps.
        return accessor instanceof MdcAccessor ? 1 : accessor instanceof CallerAccessor ? 3 : 2;
    }

    @Override
    public void close() {
        synchronized (SHARED) {
            for (ThreadLocalAccessor<?> accessor : needed) {
                Shared shared = SHARED.get(accessor.key());
                if (shared != null && shared.users.remove(this) && shared.users.isEmpty()) {
                    SHARED.remove(accessor.key());
                    if (REGISTRY.getThreadLocalAccessors().contains(shared.accessor)) {
                        REGISTRY.removeThreadLocalAccessor(accessor.key());
                    }
                }
            }
        }
    }
}
