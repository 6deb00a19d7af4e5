package dev.offload.offloading.context;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Tells the detectors which request a thread is working for, or was when it made a call that they learn of later. */
public final class ServedRequests {
    private static final ScopedValue<@Nullable RequestInfo> REPLAYED = ScopedValue.newInstance();

    private static volatile @Nullable Consumer<@Nullable RequestInfo> observer;

    private ServedRequests() {}

    /**
     * Null once the request has ended, as a timer keeps the request that started it. Another thread's is reliable only
     * while that is blocked.
     */
    public static @Nullable RequestInfo on(Thread thread) {
        return REPLAYED.isBound() ? REPLAYED.get() : unfinished(CallerAccessor.on(thread));
    }

    /** Runs {@code action}, inside which {@link #on} answers {@code request}. */
    public static void replay(@Nullable RequestInfo request, Runnable action) {
        ScopedValue.where(REPLAYED, request).run(action);
    }

    /** Sets the JVM's one observer. An event loop gives it its request whenever that may have changed. */
    public static void observe(@Nullable Consumer<@Nullable RequestInfo> newObserver) {
        observer = newObserver;
    }

    /** Tells the observer about the current thread's request. */
    public static void announce() {
        Consumer<@Nullable RequestInfo> current = observer;
        if (current != null && CallerAccessor.isEventLoop()) {
            current.accept(unfinished(CallerAccessor.current()));
        }
    }

    private static @Nullable RequestInfo unfinished(@Nullable Caller caller) {
        RequestInfo request = caller == null ? null : caller.request();
        return request == null || request.isFinished() ? null : request;
    }
}
