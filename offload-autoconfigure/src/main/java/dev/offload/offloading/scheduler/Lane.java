package dev.offload.offloading.scheduler;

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
 * refused for a full queue: a stream whose later {@code request} were refused would never end.
 */
public final class Lane implements Disposable {

    static final int CAPACITY = 100_000;

    private final Pool pool;
    private final Owner owner;
    private final Supplier<@Nullable Task> parent;
    private final Set<Job> jobs = new LinkedHashSet<>(4);
    private boolean admitted;
    private boolean disposed;
    private @Nullable Turn turn;

    public Lane(Pool pool, Owner owner, Supplier<@Nullable Task> parent, boolean admitted) {
        this.pool = pool;
        this.owner = owner;
        this.parent = parent;
        this.admitted = admitted;
    }

    /** With {@code inPlace}, a lane that is idle runs the job on this thread, which must be one of the owner's. */
    public Disposable add(Runnable work, boolean inPlace) {
        Job job = new Job(work);
        Turn started;
        synchronized (this) {
            if (disposed) {
                throw new RejectedExecutionException("This worker has been disposed");
            }
            if (jobs.size() >= CAPACITY) {
                throw pool.rejection(Reason.QUEUE_FULL);
            }
            if (turn != null) {
                jobs.add(job);
                return job;
            }
            started = new Turn(admitted ? Kind.CONTINUATION : Kind.COMMAND);
            if (!inPlace) {
                // Under the monitor, so that no other job is accepted on the strength of a turn that is then refused.
                pool.submit(started);
            }
            admitted = true;
            turn = started;
            jobs.add(job);
        }
        if (inPlace) {
            started.run();
        }
        return job;
    }

    /** From now on no job is refused for a full queue. */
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
        cancelTurnIfEmpty(null);
    }

    @Override
    public synchronized boolean isDisposed() {
        return disposed;
    }

    /** Frees the queue slot of a turn with nothing to do, or reports that the job it is running was abandoned. */
    private synchronized void cancelTurnIfEmpty(@Nullable Job cancelled) {
        Turn current = turn;
        if (current == null || current == Task.current()) {
            return;
        }
        Job running = current.job;
        boolean abandoned = running == null ? jobs.isEmpty() : (disposed || running == cancelled);
        if (abandoned && !current.cancelled) {
            current.cancelled = running != null;
            if (running != null || current.state != Task.State.RUNNING) {
                boolean removed = pool.cancel(current);
                turn = removed ? null : current;
                if (current.kind == Kind.COMMAND) {
                    pool.countCancellation(!removed);
                }
            }
        }
    }

    private synchronized @Nullable Job next(Turn current) {
        if (turn != current) {
            return null;
        }
        Iterator<Job> waiting = jobs.iterator();
        current.job = waiting.hasNext() ? waiting.next() : null;
        if (current.job == null) {
            turn = null;
        } else {
            waiting.remove();
        }
        return current.job;
    }

    private final class Turn extends Task {

        @Nullable
        Job job;

        boolean cancelled;

        Turn(Kind kind) {
            super(Lane.this.pool, kind, Lane.this.owner, Lane.this.parent.get());
        }

        @Override
        protected void run() {
            for (Job current = next(this); current != null; current = next(this)) {
                if (thread != null) {
                    // An interrupt that was meant for the job before.
                    Thread.interrupted();
                }
                try {
                    current.work.run();
                } catch (Throwable error) {
                    Runner.quietly(() -> owner.failed(error));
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
                synchronized (Lane.this) {
                    jobs.remove(this);
                }
                cancelTurnIfEmpty(this);
            }
        }

        @Override
        public boolean isDisposed() {
            return over;
        }
    }
}
