package dev.offload.offloading.scheduler;

import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Enforces {@code max-queue-wait} with one alarm, set for the oldest waiting call. Guarded by the pool's lock. */
final class Expiry {

    private static final long NONE = -1;

    private final Set<Task> waiting = new LinkedHashSet<>();
    private final long limitNanos;
    private final PoolTimer timer;
    private final Runnable onAlarm;
    private @Nullable Future<?> alarm;

    /** {@code onAlarm} is to take the lock and call {@link #sweep}. */
    Expiry(PoolSettings settings, PoolTimer timer, Runnable onAlarm) {
        Duration limit = settings.maxQueueWait();
        this.limitNanos = limit == null ? NONE : TimeUnit.NANOSECONDS.convert(limit);
        this.timer = timer;
        this.onAlarm = onAlarm;
    }

    void add(Task task) {
        if (limitNanos != NONE && task.kind == Task.Kind.CALL) {
            waiting.add(task);
            if (alarm == null) {
                alarm = timer.schedule(timeLeft(task), onAlarm);
            }
        }
    }

    void remove(Task task) {
        if (limitNanos != NONE) {
            waiting.remove(task);
        }
    }

    /** Hands over each call whose time is up, for {@code expired} to {@link #remove}, and sets the next alarm. */
    void sweep(Consumer<Task> expired) {
        alarm = null;
        while (!waiting.isEmpty()) {
            Task oldest = waiting.iterator().next();
            long left = timeLeft(oldest);
            if (left > 0) {
                alarm = timer.schedule(left, onAlarm);
                return;
            }
            expired.accept(oldest);
        }
    }

    void disarm() {
        if (alarm != null) {
            alarm.cancel(false);
            alarm = null;
        }
    }

    private long timeLeft(Task task) {
        return limitNanos - (System.nanoTime() - task.submittedAt);
    }
}
