package dev.offload.offloading.scheduler;

import reactor.core.Disposable;

/** A bare {@link Runnable} as a task, nested in the task that creates it. */
public final class RunnableTask extends Task implements Disposable {

    private final Runnable work;
    private volatile boolean over;

    public RunnableTask(Pool pool, TaskOwner owner, Runnable work) {
        super(pool, Kind.RUNNABLE, owner, Task.current());
        this.work = work;
    }

    @Override
    protected void run() {
        work.run();
    }

    @Override
    public void dispose() {
        if (!isDisposed() && this != Task.current()) {
            over = true;
            pool.countCancellation(!pool.cancel(this));
        }
    }

    @Override
    public boolean isDisposed() {
        return over || state == State.DONE;
    }
}
