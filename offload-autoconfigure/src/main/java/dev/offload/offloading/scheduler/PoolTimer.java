package dev.offload.offloading.scheduler;

import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import reactor.core.scheduler.NonBlocking;

/** A pool's clock thread. It starts on first use, and ends when it has been idle for the keep-alive time. */
public final class PoolTimer {

    private final ScheduledThreadPoolExecutor executor;

    PoolTimer(String poolName) {
        ClassLoader classLoader = Thread.currentThread().getContextClassLoader();
        executor = new ScheduledThreadPoolExecutor(1, work -> {
            Thread thread = new TimerThread(work, "offload-timer-" + poolName);
            thread.setDaemon(true);
            thread.setContextClassLoader(classLoader);
            return thread;
        });
        executor.setRemoveOnCancelPolicy(true);
        executor.setKeepAliveTime(1, TimeUnit.SECONDS);
        executor.allowCoreThreadTimeOut(true);
    }

    /** Runs a short action that does not block. */
    public void after(long nanos, Runnable action) {
        var unused = schedule(nanos, action);
    }

    /** As {@link #after}, for an action that may be cancelled. */
    public Future<?> schedule(long nanos, Runnable action) {
        return executor.schedule(() -> Runner.quietly(action), nanos, TimeUnit.NANOSECONDS);
    }

    void keepAlive(long nanos) {
        executor.setKeepAliveTime(nanos, TimeUnit.NANOSECONDS);
    }

    private static final class TimerThread extends Thread implements NonBlocking {
        TimerThread(Runnable work, String name) {
            super(null, work, name, 0, false);
        }
    }
}
