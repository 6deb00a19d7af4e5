package dev.offload.offloading.scheduler;

import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The life of one worker thread: take a task, run it, clean up, and park when there is none. */
final class Runner implements Runnable {

    private static final Logger log = LoggerFactory.getLogger(Runner.class);
    private static final ThreadLocal<@Nullable Runner> CURRENT = new ThreadLocal<>();

    private final Pool pool;
    private final long keepAliveNanos;
    private volatile @Nullable Thread thread;
    private volatile boolean called;

    /** Written by the runner's own thread, under the pool's lock. */
    @Nullable
    Task task;

    Runner(Pool pool, long keepAliveNanos) {
        this.pool = pool;
        this.keepAliveNanos = keepAliveNanos;
    }

    static @Nullable Task currentTask() {
        Runner runner = CURRENT.get();
        return runner == null ? null : runner.task;
    }

    /** Wakes the thread, or returns false if it has none yet. */
    boolean unpark() {
        Thread parked = thread;
        if (parked != null) {
            called = true;
            LockSupport.unpark(parked);
        }
        return parked != null;
    }

    @Override
    public void run() {
        thread = Thread.currentThread();
        CURRENT.set(this);
        while (pool.exchange(this)) {
            if (task != null) {
                execute(task);
            } else if (!awaitCall()) {
                return;
            }
        }
    }

    private void execute(Task task) {
        long start = System.nanoTime();
        task.startedAt = start;
        try {
            task.owner.enter(task);
        } catch (Throwable error) {
            // The task still runs: it may have a stream to close, or nobody to tell. A call that has failed does not
            // start.
            quietly(() -> task.owner.failed(error));
        }
        try {
            task.thread = thread;
            task.run();
        } catch (Throwable error) {
            quietly(() -> task.owner.failed(error));
        }
        // Pool.interrupt holds the same monitor, so no interrupt for this task can reach the next.
        synchronized (task) {
            task.thread = null;
        }
        Thread.interrupted();
        quietly(task.owner::exit);
        long end = System.nanoTime();
        pool.listeners.tell(listener -> {
            if (task.kind != Task.Kind.CONTINUATION) {
                listener.waited(start - task.submittedAt);
            }
            listener.ran(task.owner.operation(), end - start);
        });
    }

    /** Returns false if the thread is to retire. */
    private boolean awaitCall() {
        long deadline = System.nanoTime() + keepAliveNanos;
        for (long left = keepAliveNanos; !called; left = called ? 0 : deadline - System.nanoTime()) {
            if (left <= 0 && pool.retire(this)) {
                return false;
            }
            LockSupport.parkNanos(pool, left > 0 ? left : keepAliveNanos);
            Thread.interrupted();
        }
        called = false;
        return true;
    }

    /** For callbacks into the application, whose failure must not cost a thread or another call. */
    static void quietly(Runnable callback) {
        try {
            callback.run();
        } catch (Throwable error) {
            log.error("A callback failed on an Offload thread", error);
        }
    }
}
