package dev.offload.offloading.scheduler;

import dev.offload.OffloadRejectedException;
import java.util.Set;
import java.util.function.Predicate;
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
        /** Belongs to work that was admitted before, and is never rejected unless it {@link #awaitsStart}. */
        CONTINUATION
    }

    enum State {
        NEW,
        /** Needs a permit. */
        WAITING,
        /** Has a permit, and needs only a thread. */
        READY,
        RUNNING,
        /** Has returned, but keeps its permit for the stream that it opened. */
        HOLDING,
        DONE
    }

    final Pool pool;
    final Kind kind;
    final TaskOwner owner;
    volatile State state = State.NEW;
    long submittedAt;
    volatile long startedAt;

    /** A continuation of a request whose handler has yet to start. It waits no longer than a new request would. */
    boolean awaitsStart;

    boolean hadToWait;
    boolean finishing;
    volatile @Nullable Thread thread;

    @Nullable
    Task previous;

    @Nullable
    Task next;

    /** Set once it has a result for its caller. What it starts after that is a successor, and not a nested call. */
    volatile boolean answered;

    /** The call sites that it and its predecessors have run since a shutdown began. */
    @Nullable
    Set<Object> sitesSinceShutdown;

    // For Permits and WaitQueue. A task that runs on another's permit has none of its own.
    @Nullable
    Share permit;

    @Nullable
    Share share;

    long arrival;

    /** Time on a thread: of its owner's earlier tasks, and its own. */
    long nanosBefore;

    volatile long nanos;

    // For OpenStreams. A continuation of an open stream runs on the permit of the stream's holder.
    boolean keepsPermit;
    int pulls;
    volatile long idleSince;

    @Nullable
    Task holder;

    // For PermitLending.
    volatile @Nullable Task parent;

    @Nullable
    Task ancestor;

    @Nullable
    Set<Task> queuedChildren;

    volatile @Nullable Task lender;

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

    /** Null unless it is running. */
    public final @Nullable Thread thread() {
        return thread;
    }

    /** Interrupts its thread, if it is running on another than this one and that meets the condition. */
    public final synchronized boolean interruptIf(Predicate<Thread> condition) {
        Thread running = thread;
        if (running == null || running == Thread.currentThread() || !condition.test(running)) {
            return false;
        }
        running.interrupt();
        return true;
    }

    final boolean isRunning() {
        return state == State.RUNNING || state == State.HOLDING;
    }

    /** Whether it is that task or a descendant of it. */
    public final boolean isWithin(Task other) {
        Task task = this;
        while (task != null && task != other) {
            task = task.parent;
        }
        return task != null;
    }

    /** It or its nearest ancestor that is running and has no result yet, and so may be waiting for a nested call. */
    public final @Nullable Task waitingAncestor() {
        Task task = this;
        while (task != null && !(task.isRunning() && !task.answered)) {
            task = task.parent;
        }
        return task;
    }

    protected abstract void run();

    /** Tells a {@link Kind#CALL}'s caller that it will not run or, at the shutdown deadline, is no longer awaited. */
    @Override
    public void reject(Supplier<OffloadRejectedException> rejection) {}
}
