package dev.offload.scheduler;

import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Saves waking a thread while tasks are so brief that the one which is awake will be free about as soon. If its task
 * turns out to block, the others wait for two milliseconds at most. Guarded by the pool's lock.
 */
final class BriefTasks {

    private static final long BRIEF_NANOS = TimeUnit.MICROSECONDS.toNanos(50);

    /** So many brief tasks in a row make the next likely to be one. */
    private static final int STREAK = 16;

    /** With so many tasks ready, another core is worth the wake-up. */
    private static final int BACKLOG = 32;

    private final Consumer<Runnable> inAMillisecond;
    private int streak;
    private @Nullable Task expectedBack;
    private boolean checking;

    /** {@code inAMillisecond} runs its argument under the lock, and then wakes a thread if one is needed. */
    BriefTasks(Consumer<Runnable> inAMillisecond) {
        this.inAMillisecond = inAMillisecond;
    }

    void started(Task task) {
        expectedBack = streak == STREAK ? task : null;
    }

    void ended(Task task) {
        streak = task.ranNanos < BRIEF_NANOS ? Math.min(streak + 1, STREAK) : 0;
        if (expectedBack == task) {
            expectedBack = null;
        }
    }

    /** Whether this many ready tasks can be left to the thread that is awake. */
    boolean willDo(int ready) {
        Task awaited = expectedBack;
        if (awaited == null || ready >= BACKLOG) {
            return false;
        }
        if (awaited.thread == Thread.currentThread()) {
            // It has made a nested call, and may be about to wait for it.
            expectedBack = null;
            return false;
        }
        if (!checking) {
            inAMillisecond.accept(() -> check(awaited));
            checking = true;
        }
        return true;
    }

    private void check(Task awaited) {
        checking = false;
        if (expectedBack == awaited) {
            expectedBack = null;
            streak = 0;
        }
    }
}
