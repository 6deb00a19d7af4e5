package dev.offload.offloading.scheduler;

import dev.offload.util.DaemonThreads;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** A pool's timer thread. It starts on first use, and ends when it has been idle for the keep-alive time. */
public final class PoolTimer {

    private static final int CALLBACK_THREADS = 16;

    private final ScheduledThreadPoolExecutor executor;
    private final ThreadPoolExecutor callbacks;

    PoolTimer(String poolName) {
        executor = new ScheduledThreadPoolExecutor(1, DaemonThreads.nonBlocking("offload-timer-" + poolName));
        executor.setRemoveOnCancelPolicy(true);
        executor.setKeepAliveTime(1, TimeUnit.SECONDS);
        executor.allowCoreThreadTimeOut(true);
        // Its queue holds one entry at most for each call that the pool's own queue held.
        callbacks = new ThreadPoolExecutor(
                CALLBACK_THREADS,
                CALLBACK_THREADS,
                1,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(),
                DaemonThreads.named("offload-callback-" + poolName));
        callbacks.allowCoreThreadTimeOut(true);
    }

    /** Runs a short action that does not block. */
    public void after(long nanos, Runnable action) {
        var _ = schedule(nanos, action);
    }

    /** As {@link #after}, for an action that may be cancelled. */
    public Future<?> schedule(long nanos, Runnable action) {
        return executor.schedule(() -> WorkerThread.runGuarded(action), nanos, TimeUnit.NANOSECONDS);
    }

    /** Runs an action that may be slow, such as one that signals to the application, away from the timer thread. */
    public void callBack(Runnable action) {
        callbacks.execute(() -> WorkerThread.runGuarded(action));
    }

    void keepAlive(long nanos) {
        executor.setKeepAliveTime(nanos, TimeUnit.NANOSECONDS);
    }
}
