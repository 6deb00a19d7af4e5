package dev.offload.offloading.scheduler;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a task that waits for its own children from deadlocking a full pool. Guarded by the pool's lock.
 *
 * <p>A task that keeps running while its descendants are queued on the same pool may be waiting for them, so it lends
 * its permit to one of them at a time. The borrower runs on a thread of its own: on the lender's, it would join the
 * lender's transaction. A task that ends at once, as the first call of a {@code flatMap} chain does, lends nothing, and
 * its children keep their position in the queue.
 */
final class PermitLending {

    private final Consumer<Task> start;
    private final Consumer<Task> scheduleLendingCheck;

    /**
     * @param start takes a task out of the queue and runs it without a permit of its own
     * @param scheduleLendingCheck arranges a call of {@link #enableLending}
     */
    PermitLending(Consumer<Task> start, Consumer<Task> scheduleLendingCheck) {
        this.start = start;
        this.scheduleLendingCheck = scheduleLendingCheck;
    }

    static @Nullable Task runningAncestor(Task task) {
        Task ancestor = task.parent;
        while (ancestor != null && !(ancestor.pool == task.pool && ancestor.isRunning() && ancestor.holder == null)) {
            ancestor = ancestor.parent;
        }
        return ancestor;
    }

    void queued(Task task) {
        Task ancestor = runningAncestor(task);
        if (ancestor == null) {
            return;
        }
        leftQueue(task);
        if (ancestor.queuedChildren == null) {
            ancestor.queuedChildren = new LinkedHashSet<>();
            scheduleLendingCheck.accept(ancestor);
        }
        task.ancestor = ancestor;
        ancestor.queuedChildren.add(task);
        lend(ancestor);
    }

    /** A call's next task may wait for a child that its previous task left in the queue. */
    void started(Task task) {
        Task last = task.parent;
        if (last != null
                && last.queuedChildren != null
                && last.owner == task.owner
                && task.kind == Task.Kind.CONTINUATION
                && !last.isRunning()) {
            for (Task child : List.copyOf(last.queuedChildren)) {
                child.parent = task;
                queued(child);
            }
        }
    }

    void leftQueue(Task task) {
        if (task.ancestor != null && task.ancestor.queuedChildren != null) {
            task.ancestor.queuedChildren.remove(task);
        }
        task.ancestor = null;
    }

    void enableLending(Task ancestor) {
        ancestor.lends = true;
        lend(ancestor);
    }

    /** A borrower that is still running takes over the task's permit. */
    void ended(Task task) {
        task.parent = unfinished(task.parent);
        Task lender = task.lender;
        Task borrower = task.borrower;

        task.lender = null;
        task.borrower = null;

        if (borrower != null) {
            borrower.lender = lender;
            borrower.permit = task.permit;
            task.permit = null;
        }
        if (lender != null) {
            lender.borrower = borrower;
            lend(lender);
        }
        if (task.queuedChildren != null) {
            List.copyOf(task.queuedChildren).forEach(this::queued);
        }
    }

    private void lend(Task ancestor) {
        if (ancestor.lends
                && ancestor.isRunning()
                && ancestor.borrower == null
                && ancestor.queuedChildren != null
                && !ancestor.queuedChildren.isEmpty()) {
            Task child = ancestor.queuedChildren.iterator().next();
            ancestor.borrower = child;
            child.lender = ancestor;
            start.accept(child);
        }
    }

    // Without this, a task that keeps resubmitting itself would hold all of its predecessors.
    private static @Nullable Task unfinished(@Nullable Task ancestor) {
        while (ancestor != null && ancestor.state == Task.State.DONE) {
            ancestor = ancestor.parent;
        }
        return ancestor;
    }
}
