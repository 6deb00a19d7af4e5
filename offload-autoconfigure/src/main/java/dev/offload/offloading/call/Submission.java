package dev.offload.offloading.call;

import dev.offload.offloading.scheduler.Pool;
import dev.offload.offloading.scheduler.Task;

/** Submits a call's first task when it is run. */
public record Submission(Pool pool, Task task) implements Runnable {
    @Override
    public void run() {
        pool.submit(task);
    }

    /** Whether the call is in the wait queue. */
    public boolean isWaiting() {
        return task.isWaiting();
    }
}
