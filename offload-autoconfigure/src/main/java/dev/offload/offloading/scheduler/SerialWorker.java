package dev.offload.offloading.scheduler;

import dev.offload.OffloadRejectedException;
import dev.offload.OffloadRejectedException.Reason;
import dev.offload.offloading.scheduler.Task.Kind;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import reactor.core.Disposable;

/**
 * Runs jobs on a pool one at a time, in order, and holds no thread while it has none. Only its first job can be
 * rejected for a full queue: a stream whose later {@code request} were rejected would never end.
 */
public final class SerialWorker implements Disposable {

    static final int CAPACITY = 100_000;

    private final Pool pool;
    private final TaskOwner owner;
    private final Supplier<@Nullable Task> parent;
    private final Set<Job> jobs = new LinkedHashSet<>(4);
    private Supplier<@Nullable Rejectable> unstarted = () -> null;
    private boolean admitted;
    private boolean disposed;
    private @Nullable DrainTask drain;

    public SerialWorker(Pool pool, TaskOwner owner, Supplier<@Nullable Task> parent, boolean admitted) {
        this.pool = pool;
        this.owner = owner;
        this.parent = parent;
        this.admitted = admitted;
    }

    /**
     * Makes {@code work} the first job, as a {@link Kind#CALL}. Returns its task, which the caller is to submit. If that
     * is rejected or cancelled before it starts, no job ever runs.
     */
    public synchronized Task prepareCall(Runnable work, @Nullable Task parent, Rejectable caller) {
        jobs.add(new Job(work));
        drain = new DrainTask(Kind.CALL, parent, caller);
        return drain;
    }

    /** With {@code inPlace}, a worker that is idle runs the job on this thread, which must be one of the owner's. */
    public Disposable add(Runnable work, boolean inPlace) {
        Job job = new Job(work);
        DrainTask started;
        synchronized (this) {
            if (disposed) {
                throw new RejectedExecutionException("This worker has been disposed");
            }
            if (jobs.size() >= CAPACITY) {
                throw pool.rejection(Reason.QUEUE_FULL);
            }
            if (drain != null) {
                jobs.add(job);
                return job;
            }
            Rejectable request = inPlace ? null : unstarted.get();
            started = new DrainTask(admitted ? Kind.CONTINUATION : Kind.RUNNABLE, parent.get(), request);
            started.awaitsStart = request != null;
            if (!inPlace && request == null) {
                // Under the monitor, so that no other job is added behind a task that is then rejected.
                pool.submit(started);
            }
            admitted = true;
            drain = started;
            jobs.add(job);
        }
        if (inPlace) {
            started.run();
        } else if (started.awaitsStart) {
            pool.submit(started);
        }
        return job;
    }

    /**
     * While {@code request} returns one, its handler has yet to start, and a job that has to wait may get it rejected. No job
     * runs after that.
     */
    public synchronized SerialWorker rejecting(Supplier<@Nullable Rejectable> request) {
        unstarted = request;
        return this;
    }

    /** From now on no job is rejected for a full queue. */
    synchronized void admit() {
        admitted = true;
    }

    @Override
    public void dispose() {
        synchronized (this) {
            disposed = true;
            jobs.forEach(job -> job.over = true);
            jobs.clear();
        }
        cancelDrainIfIdle(null);
    }

    @Override
    public synchronized boolean isDisposed() {
        return disposed;
    }

    /** Takes a drain task that has no jobs left out of the queue, or reports that its running job was cancelled. */
    private synchronized void cancelDrainIfIdle(@Nullable Job cancelled) {
        DrainTask current = drain;
        if (current == null || current == Task.current()) {
            return;
        }
        Job running = current.job;
        boolean abandoned = running == null ? jobs.isEmpty() : (disposed || running == cancelled);
        if (abandoned && !current.cancelled) {
            current.cancelled = running != null;
            if (running != null || current.state != Task.State.RUNNING) {
                boolean removed = pool.cancel(current);
                drain = removed ? null : current;
                if (current.kind == Kind.RUNNABLE) {
                    pool.countCancellation(!removed);
                }
            }
        }
    }

    private synchronized @Nullable Job next(DrainTask current) {
        if (drain != current) {
            return null;
        }
        Iterator<Job> waiting = jobs.iterator();
        current.job = waiting.hasNext() ? waiting.next() : null;
        if (current.job == null) {
            drain = null;
        } else {
            waiting.remove();
        }
        return current.job;
    }

    private final class DrainTask extends Task {

        @Nullable
        Job job;

        boolean cancelled;

        private final @Nullable Rejectable caller;

        DrainTask(Kind kind, @Nullable Task parent, @Nullable Rejectable caller) {
            super(SerialWorker.this.pool, kind, SerialWorker.this.owner, parent);
            this.caller = caller;
        }

        @Override
        public void reject(Supplier<OffloadRejectedException> rejection) {
            if (caller != null) {
                caller.reject(rejection);
            }
        }

        @Override
        protected void run() {
            for (Job current = next(this); current != null; current = next(this)) {
                if (thread != null) {
                    // Clears an interrupt that was meant for the previous job.
                    Thread.interrupted();
                }
                try {
                    current.work.run();
                } catch (Throwable error) {
                    WorkerThread.runGuarded(() -> owner.failed(error));
                }
                current.over = true;
            }
        }
    }

    private final class Job implements Disposable {

        final Runnable work;
        volatile boolean over;

        Job(Runnable work) {
            this.work = work;
        }

        @Override
        public void dispose() {
            if (!over) {
                over = true;
                synchronized (SerialWorker.this) {
                    jobs.remove(this);
                }
                cancelDrainIfIdle(this);
            }
        }

        @Override
        public boolean isDisposed() {
            return over;
        }
    }
}
