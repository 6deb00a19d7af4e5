package dev.offload.offloading.scheduler;

import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A worker thread's loop: take a task and run it, or park until there is one. */
final class WorkerThread implements Runnable {

    private static final Logger log = LoggerFactory.getLogger(WorkerThread.class);
    private static final ThreadLocal<@Nullable WorkerThread> CURRENT = new ThreadLocal<>();

    private final Pool pool;
    private final long keepAliveNanos;
    private volatile @Nullable Thread thread;
    private volatile boolean woken;

    /** Written by the worker's own thread, under the pool's lock. */
    @Nullable
    Task task;

    WorkerThread(Pool pool, long keepAliveNanos) {
        this.pool = pool;
        this.keepAliveNanos = keepAliveNanos;
    }

    static @Nullable Task currentTask() {
        WorkerThread worker = CURRENT.get();
        return worker == null ? null : worker.task;
    }

    /** Wakes the thread, or returns false if it has none yet. */
    boolean unpark() {
        Thread parked = thread;
        if (parked != null) {
            woken = true;
            LockSupport.unpark(parked);
        }
        return parked != null;
    }

    @Override
    public void run() {
        thread = Thread.currentThread();
        CURRENT.set(this);
        while (pool.takeNext(this)) {
            if (task != null) {
                execute(task);
            } else if (!awaitWakeUp()) {
                return;
            }
        }
    }

    private void execute(Task task) {
        long start = System.nanoTime();
        task.startedAt = start;
        task.thread = thread;
        try {
            task.owner.run(() -> runInterruptibly(task));
        } catch (Throwable error) {
            runGuarded(() -> task.owner.failed(error));
        }
        endInterrupts(task);
        long end = System.nanoTime();
        task.nanos = end - start;
        pool.listeners.publish(listener -> {
            if (task.kind != Task.Kind.CONTINUATION) {
                listener.waited(start - task.submittedAt);
            }
            listener.ran(task.owner.operation(), end - start);
        });
    }

    private static void runInterruptibly(Task task) {
        try {
            task.run();
        } finally {
            endInterrupts(task);
        }
    }

    // Task.interruptIf holds the same monitor, so no interrupt for this task can reach its clean-up or the next task.
    private static void endInterrupts(Task task) {
        synchronized (task) {
            task.thread = null;
        }
        Thread.interrupted();
    }

    /** Returns false if the thread is to retire. */
    private boolean awaitWakeUp() {
        long deadline = System.nanoTime() + keepAliveNanos;
        for (long left = keepAliveNanos; !woken; left = woken ? 0 : deadline - System.nanoTime()) {
            if (left <= 0 && pool.retire(this)) {
                return false;
            }
            LockSupport.parkNanos(pool, left > 0 ? left : keepAliveNanos);
            Thread.interrupted();
        }
        woken = false;
        return true;
    }

    /** For callbacks into the application, whose failure must not cost a thread or another call. */
    static void runGuarded(Runnable callback) {
        try {
            callback.run();
        } catch (Throwable error) {
            log.error("A callback failed on an Offload thread", error);
        }
    }
}
