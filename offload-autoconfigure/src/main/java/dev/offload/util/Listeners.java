package dev.offload.util;

import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A set of listeners. One that throws affects neither the others nor the thread that publishes the event. */
public final class Listeners<L> {
    private static final Logger log = LoggerFactory.getLogger(Listeners.class);

    private final Set<L> listeners = new CopyOnWriteArraySet<>();
    private final AtomicBoolean failureLogged = new AtomicBoolean();

    public void add(L listener) {
        listeners.add(listener);
    }

    public void publish(Consumer<? super L> event) {
        for (L listener : listeners) {
            publishTo(listener, event);
        }
    }

    public void publishTo(L listener, Consumer<? super L> event) {
        try {
            event.accept(listener);
        } catch (Throwable error) {
            if (failureLogged.compareAndSet(false, true)) {
                log.warn(
                        "{} failed. Further failures are not logged.",
                        listener.getClass().getName(),
                        error);
            }
        }
    }
}
