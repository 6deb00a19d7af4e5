package dev.offload.offloading.scheduler;

import dev.offload.OffloadRejectedException;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A unit of work that holds one permit and one thread while it runs. It is submitted once. The pool's lock guards the fields that are not volatile. */
public abstract class Task implements Rejectable {

    /** What a pool may do to a task for which it has no room. */
    public enum Kind {
        /** May be rejected on arrival or later, and is told through {@link #reject}. */
        CALL,
        /** May be rejected on arrival only, by an exception, as it has no error channel. */
        RUNNABLE,
        /** Belongs to work that was admitted before, and is never rejected. */
        CONTINUATION
    }

    enum State {
        NEW,
        /** Needs a permit. */
        WAITING,
        /** Has a permit, and needs only a thread. */
        READY,
        RUNNING,
        DONE
    }

    final Pool pool;
    final Kind kind;
    final TaskOwner owner;
    volatile State state = State.NEW;
    long submittedAt;
    volatile long startedAt;
    boolean hadToWait;
    boolean finishing;
    volatile @Nullable Thread thread;

    @Nullable
    Task previous;

    @Nullable
    Task next;

    // For PermitLending.
    volatile @Nullable Task parent;

    @Nullable
    Task ancestor;

    @Nullable
    Set<Task> queuedChildren;

    @Nullable
    Task lender;

    @Nullable
    Task borrower;

    boolean lends;

    /** {@code parent} is the task, on any pool, that may be waiting for this one. */
    protected Task(Pool pool, Kind kind, TaskOwner owner, @Nullable Task parent) {
        this.pool = pool;
        this.kind = kind;
        this.owner = owner;
        this.parent = parent;
    }

    /** The task that this thread is running. */
    public static @Nullable Task current() {
        return WorkerThread.currentTask();
    }

    /** The task that this thread is running, or else {@code other} if that is still running somewhere. */
    public static @Nullable Task currentOr(@Nullable Task other) {
        Task current = current();
        return current == null && other != null && other.isRunning() ? other : current;
    }

    public final TaskOwner owner() {
        return owner;
    }

    public final boolean isWaiting() {
        return state == State.WAITING;
    }

    final boolean isRunning() {
        return state == State.RUNNING;
    }

    protected abstract void run();

    /** Tells a {@link Kind#CALL}'s caller that it will not run or, at the shutdown deadline, is no longer awaited. */
    @Override
    public void reject(Supplier<OffloadRejectedException> rejection) {}
}
