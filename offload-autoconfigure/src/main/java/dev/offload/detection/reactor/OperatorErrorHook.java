package dev.offload.detection.reactor;

import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import reactor.core.Exceptions;
import reactor.core.publisher.Hooks;

/**
 * Shows a listener each error that an operator catches, before the application can handle it. Reactor calls the hook
 * for errors only. It is global and stays until its last listener is removed. Only the latest listener is told, so that
 * several contexts in one JVM do not all report the same error.
 */
final class OperatorErrorHook {

    private static final String KEY = OperatorErrorHook.class.getName();
    private static final Deque<Consumer<Throwable>> LISTENERS = new ConcurrentLinkedDeque<>();

    private OperatorErrorHook() {}

    static synchronized void add(Consumer<Throwable> listener) {
        LISTENERS.addLast(listener);
        Hooks.onOperatorError(KEY, OperatorErrorHook::onError);
    }

    static synchronized void remove(Consumer<Throwable> listener) {
        if (LISTENERS.remove(listener) && LISTENERS.isEmpty()) {
            Hooks.resetOnOperatorError(KEY);
        }
    }

    private static Throwable onError(Throwable error, @Nullable Object signal) {
        Consumer<Throwable> listener = LISTENERS.peekLast();
        if (listener != null) {
            listener.accept(error);
        }
        // Any hook replaces Reactor's own treatment of the error, which is this.
        Throwable unwrapped = Exceptions.unwrap(error);
        return signal instanceof Throwable earlier && earlier != unwrapped
                ? Exceptions.addSuppressed(unwrapped, earlier)
                : unwrapped;
    }
}
