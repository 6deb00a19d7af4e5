package dev.offload.offloading.scheduler;

import org.jspecify.annotations.Nullable;

/** What tasks run on behalf of. One owner may have many tasks, on many threads. */
public interface TaskOwner {
    /** The name under which its tasks' time is reported. */
    String operation();

    /** Identifies the code that its tasks run. Tasks with equal call sites share one part of the pool's permits. */
    default Object callSite() {
        return operation();
    }

    /** The request that it works for, if any. It never changes. */
    default @Nullable WebRequest request() {
        return null;
    }

    /** Whether it is the first to need a permit for that request. */
    default boolean isFirstOfRequest() {
        return false;
    }

    /** Runs one task's work on the current thread, with the owner's context, and leaves the thread clean. */
    void run(Runnable work);

    /** Handles an exception that one of its tasks threw, or with which the pool ends its work. */
    void failed(Throwable error);

    /** Whether the current thread is running one of its tasks. */
    default boolean ownsCurrentThread() {
        Task task = Task.current();
        return task != null && task.owner() == this;
    }
}
