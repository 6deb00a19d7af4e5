package dev.offload.offloading.scheduler;

/** What tasks run on behalf of. One owner may have many tasks, on many threads. */
public interface TaskOwner {
    /** The name under which its tasks' time is reported. */
    String operation();

    /** Runs one task's work on the current thread, with the owner's context, and leaves the thread clean. */
    void run(Runnable work);

    /** Handles an exception that one of its tasks threw. */
    void failed(Throwable error);

    /** Whether the current thread is running one of its tasks. */
    default boolean ownsCurrentThread() {
        Task task = Task.current();
        return task != null && task.owner() == this;
    }
}
