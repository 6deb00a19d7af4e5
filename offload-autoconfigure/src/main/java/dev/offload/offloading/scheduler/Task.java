package dev.offload.offloading.scheduler;

import dev.offload.OffloadRejectedException;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One stay on a pool's thread. It is submitted once. The pool's lock guards the fields that are not volatile. */
public abstract class Task implements Refusable {

    /** What a pool may do to a task for which it has no room. */
    public enum Kind {
        /** May be refused on arrival or later, and is told through {@link #refuse}. */
        CALL,
        /** May be refused on arrival only, by an exception, as there is nobody to tell afterwards. */
        COMMAND,
        /** Belongs to work that was admitted before, and is never refused. */
        CONTINUATION
    }

    enum State {
        NEW,
        /** Needs a place. */
        WAITING,
        /** Has a place, and needs only a thread. */
        READY,
        RUNNING,
        DONE
    }

    final Pool pool;
    final Kind kind;
    final Owner owner;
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

    // For Nesting.
    volatile @Nullable Task parent;

    @Nullable
    Task sponsor;

    @Nullable
    Set<Task> sponsored;

    @Nullable
    Task lender;

    @Nullable
    Task borrower;

    boolean lends;

    /** {@code parent} is the task, on any pool, that may be waiting for this one. */
    protected Task(Pool pool, Kind kind, Owner owner, @Nullable Task parent) {
        this.pool = pool;
        this.kind = kind;
        this.owner = owner;
        this.parent = parent;
    }

    /** The task that this thread is running. */
    public static @Nullable Task current() {
        return Runner.currentTask();
    }

    /** The task that this thread is running, or else {@code other} if that is still running somewhere. */
    public static @Nullable Task currentOr(@Nullable Task other) {
        Task current = current();
        return current == null && other != null && other.isRunning() ? other : current;
    }

    public final Owner owner() {
        return owner;
    }

    final boolean isRunning() {
        return state == State.RUNNING;
    }

    protected abstract void run();

    /** Tells a {@link Kind#CALL}'s caller that it will not run or, at the shutdown deadline, is no longer awaited. */
    @Override
    public void refuse(Supplier<OffloadRejectedException> rejection) {}
}
