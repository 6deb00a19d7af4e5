package dev.offload.offloading.context;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Lets a detector that learns of a call afterwards know which request an event loop was working for. */
public final class CallerSwitches {
    private static volatile @Nullable Consumer<@Nullable Caller> observer;

    private CallerSwitches() {}

    /** Sets the JVM's one observer. An event loop gives it its current caller whenever that may have changed. */
    public static void observe(@Nullable Consumer<@Nullable Caller> newObserver) {
        observer = newObserver;
    }

    /** Tells the observer about the current thread's caller. */
    public static void announce() {
        Consumer<@Nullable Caller> current = observer;
        if (current != null && CallerAccessor.isEventLoop()) {
            current.accept(CallerAccessor.current());
        }
    }

    /** Runs {@code action} with {@code caller} as the {@link Caller#current()} one. */
    public static void runAs(@Nullable Caller caller, Runnable action) {
        CallerAccessor.push(caller);
        try {
            action.run();
        } finally {
            CallerAccessor.pop();
        }
    }
}
