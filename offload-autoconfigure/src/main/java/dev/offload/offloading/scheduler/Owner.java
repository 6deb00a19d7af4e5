package dev.offload.offloading.scheduler;

/** On whose behalf tasks run. One owner may have many tasks, on many threads. */
public interface Owner {

    /** The name under which its thread time is reported. */
    String operation();

    /** Prepares the thread for a task. */
    void enter(Task task);

    /** Cleans the thread after a task, also if {@link #enter} threw. */
    void exit();

    /** Something was thrown out of one of its tasks. */
    void failed(Throwable error);
}
