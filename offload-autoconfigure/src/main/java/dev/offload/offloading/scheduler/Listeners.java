package dev.offload.offloading.scheduler;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A pool's listeners. One that throws costs no task. */
final class Listeners {

    private static final Logger log = LoggerFactory.getLogger(Listeners.class);

    private final List<PoolListener> all = new CopyOnWriteArrayList<>();
    private final AtomicBoolean failed = new AtomicBoolean();

    void add(PoolListener listener) {
        all.add(listener);
    }

    void tell(Consumer<PoolListener> event) {
        for (PoolListener listener : all) {
            try {
                event.accept(listener);
            } catch (Throwable e) {
                if (failed.compareAndSet(false, true)) {
                    log.warn("A scheduler's meter failed. Further failures are not logged.", e);
                }
            }
        }
    }
}
