package dev.offload.offloading.scheduler;

import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;
import reactor.core.Disposable;
import reactor.core.Disposables;

/** Work that joins a worker after a delay and, if it has a period, again at that fixed rate until it fails. */
final class DelayedJob implements Disposable {

    static final long ONCE = -1;

    private final PoolTimer timer;
    private final SerialWorker worker;
    private final Runnable work;
    private final long periodNanos;
    private final Consumer<DelayedJob> onEnd;

    private Disposable step = Disposables.disposed();
    private long dueAt;
    private boolean ended;
    private boolean waiting;
    private boolean suspended;

    DelayedJob(PoolTimer timer, SerialWorker worker, Runnable work, long periodNanos, Consumer<DelayedJob> onEnd) {
        this.timer = timer;
        this.worker = worker;
        this.work = work;
        this.periodNanos = periodNanos;
        this.onEnd = onEnd;
    }

    synchronized void start(long delayNanos) {
        dueAt = System.nanoTime();
        waitFor(delayNanos);
    }

    private synchronized void waitFor(long nanos) {
        dueAt += Math.min(nanos, Long.MAX_VALUE / 2);
        waiting = true;
        if (!ended && !suspended) {
            Future<?> wait = timer.schedule(dueAt - System.nanoTime(), this::due);
            step = () -> wait.cancel(false);
        }
    }

    /** While its pool is stopped, it keeps no timer, and so no thread. */
    synchronized void suspend() {
        suspended = true;
        if (waiting) {
            step.dispose();
        }
    }

    /** Runs that were missed meanwhile count as one. */
    synchronized void resume() {
        suspended = false;
        if (waiting) {
            waitFor(Math.max(0, System.nanoTime() - dueAt));
        }
    }

    private synchronized void due() {
        try {
            if (!ended && !suspended && waiting && dueAt - System.nanoTime() <= 0) {
                waiting = false;
                step = worker.add(this::run, false);
            }
        } catch (RejectedExecutionException workerDisposed) {
            dispose();
        }
    }

    private void run() {
        boolean again = false;
        try {
            work.run();
            again = periodNanos != ONCE;
        } finally {
            if (again) {
                waitFor(periodNanos);
            } else {
                dispose();
            }
        }
    }

    @Override
    public synchronized void dispose() {
        ended = true;
        step.dispose();
        onEnd.accept(this);
    }

    @Override
    public synchronized boolean isDisposed() {
        return ended;
    }
}
