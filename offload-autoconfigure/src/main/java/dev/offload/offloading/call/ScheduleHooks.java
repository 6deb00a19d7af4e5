package dev.offload.offloading.call;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import reactor.core.scheduler.Schedulers;

/**
 * Reactor's {@code onSchedule} hooks, applied once on the thread that makes a call and reused for all of its tasks.
 * Tracing agents capture their context in these hooks, and a continuation is submitted by a thread that may not have it.
 */
final class ScheduleHooks {
    private static final ThreadLocal<@Nullable Runnable> WORK = new ThreadLocal<>();

    private final Runnable decorated = Schedulers.onSchedule(ScheduleHooks::runPending);

    void run(Runnable work) {
        WORK.set(work);
        decorated.run();
    }

    private static void runPending() {
        Runnable work = Objects.requireNonNull(WORK.get());
        WORK.set(null);
        work.run();
    }
}
