package dev.offload.offloading.scheduler;

import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Enforces {@code max-queue-wait} with one timeout, set for the oldest waiting call. Guarded by the pool's lock. */
final class WaitTimeouts {

    private static final long NONE = -1;

    private final Set<Task> waiting = new LinkedHashSet<>();
    private final long limitNanos;
    private final boolean requestsOnly;
    private final PoolTimer timer;
    private final Runnable onTimeout;
    private @Nullable Future<?> timeout;

    /** {@code onTimeout} is to take the lock and call {@link #sweep}. */
    WaitTimeouts(PoolSettings settings, PoolTimer timer, Runnable onTimeout) {
        Duration limit = settings.maxQueueWait();
        this.limitNanos = limit == null ? NONE : TimeUnit.NANOSECONDS.convert(limit);
        this.requestsOnly = settings.maxWaitForRequestsOnly();
        this.timer = timer;
        this.onTimeout = onTimeout;
    }

    void add(Task task) {
        if (limitNanos != NONE
                && (task.kind == Task.Kind.CALL || task.awaitsStart)
                && (!requestsOnly || task.owner.isFirstOfRequest())) {
            waiting.add(task);
            if (timeout == null) {
                timeout = timer.schedule(timeLeft(task), onTimeout);
            }
        }
    }

    void remove(Task task) {
        if (limitNanos != NONE) {
            waiting.remove(task);
        }
    }

    /** Hands over each call whose time is up, for {@code expired} to {@link #remove}, and sets the next timeout. */
    void sweep(Consumer<Task> expired) {
        timeout = null;
        while (!waiting.isEmpty()) {
            Task oldest = waiting.iterator().next();
            long left = timeLeft(oldest);
            if (left > 0) {
                timeout = timer.schedule(left, onTimeout);
                return;
            }
            WebRequest request = oldest.owner.request();
            if (requestsOnly && request != null && request.isFinished()) {
                waiting.remove(oldest);
            } else {
                expired.accept(oldest);
            }
        }
    }

    void cancel() {
        if (timeout != null) {
            timeout.cancel(false);
            timeout = null;
        }
    }

    private long timeLeft(Task task) {
        return limitNanos - (System.nanoTime() - task.submittedAt);
    }
}
