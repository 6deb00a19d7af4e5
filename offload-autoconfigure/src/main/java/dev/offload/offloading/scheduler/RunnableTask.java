package dev.offload.offloading.scheduler;

import dev.offload.offloading.scheduler.Task.Kind;
import dev.offload.offloading.scheduler.Task.State;
import org.jspecify.annotations.Nullable;
import reactor.core.Disposable;

/** A bare {@link Runnable} as a task. */
public final class RunnableTask extends Task implements Disposable {

    private final Runnable work;
    private volatile boolean over;

    public RunnableTask(Pool pool, TaskOwner owner, @Nullable Task parent, Runnable work) {
        super(pool, Kind.RUNNABLE, owner, parent);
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
