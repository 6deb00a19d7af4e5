package dev.offload.offloading.scheduler;

/** Admitted work that outlives its first task, such as a stream. A graceful shutdown waits for it. */
public interface OpenWork extends Rejectable {
    /** Whether it is a stream that is part of a response that has not ended. */
    boolean isResponseStream();

    /** Whether it is a stream that has asked its source for elements, and is waiting for them. */
    boolean awaitsSource();
}
