package dev.offload.offloading.scheduler;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a task that waits for its own children from deadlocking a full pool. Guarded by the pool's lock.
 *
 * <p>A queued task's nearest running ancestor on the same pool is its <em>sponsor</em>. A sponsor that goes on running
 * may well be waiting, so it <em>lends</em> its place to one such task at a time. That task runs on a thread of its
 * own: on the sponsor's, it would join the sponsor's transaction. A sponsor that ends at once, as the first call of a
 * {@code flatMap} chain does, lends nothing, and its children keep their turn in the queue.
 */
final class Nesting {

    private final Consumer<Task> start;
    private final Consumer<Task> checkSoon;

    /**
     * @param start takes a task out of the backlog and runs it without a place of its own
     * @param checkSoon arranges a call of {@link #stillRunning}
     */
    Nesting(Consumer<Task> start, Consumer<Task> checkSoon) {
        this.start = start;
        this.checkSoon = checkSoon;
    }

    static @Nullable Task sponsorOf(Task task) {
        Task sponsor = task.parent;
        while (sponsor != null && !(sponsor.pool == task.pool && sponsor.isRunning())) {
            sponsor = sponsor.parent;
        }
        return sponsor;
    }

    void queued(Task task) {
        Task sponsor = sponsorOf(task);
        if (sponsor == null) {
            return;
        }
        leftQueue(task);
        if (sponsor.sponsored == null) {
            sponsor.sponsored = new LinkedHashSet<>();
            checkSoon.accept(sponsor);
        }
        task.sponsor = sponsor;
        sponsor.sponsored.add(task);
        lend(sponsor);
    }

    /** A call's next turn may wait for a child that its last turn left in the queue. */
    void started(Task task) {
        Task last = task.parent;
        if (last != null
                && last.sponsored != null
                && last.owner == task.owner
                && task.kind == Task.Kind.CONTINUATION
                && !last.isRunning()) {
            for (Task child : List.copyOf(last.sponsored)) {
                child.parent = task;
                queued(child);
            }
        }
    }

    void leftQueue(Task task) {
        if (task.sponsor != null && task.sponsor.sponsored != null) {
            task.sponsor.sponsored.remove(task);
        }
        task.sponsor = null;
    }

    void stillRunning(Task sponsor) {
        sponsor.lends = true;
        lend(sponsor);
    }

    /** Returns whether the task's place is now free. It is not if it was borrowed, or a borrower is still using it. */
    boolean ended(Task task) {
        task.parent = unfinished(task.parent);
        Task lender = task.lender;
        Task borrower = task.borrower;

        task.lender = null;
        task.borrower = null;

        if (borrower != null) {
            borrower.lender = lender;
        }
        if (lender != null) {
            lender.borrower = borrower;
            lend(lender);
        }
        if (task.sponsored != null) {
            List.copyOf(task.sponsored).forEach(this::queued);
        }
        return lender == null && borrower == null;
    }

    private void lend(Task sponsor) {
        if (sponsor.lends
                && sponsor.isRunning()
                && sponsor.borrower == null
                && sponsor.sponsored != null
                && !sponsor.sponsored.isEmpty()) {
            Task child = sponsor.sponsored.iterator().next();
            sponsor.borrower = child;
            child.lender = sponsor;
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
