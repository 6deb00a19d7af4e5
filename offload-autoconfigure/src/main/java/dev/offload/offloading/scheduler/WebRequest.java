package dev.offload.offloading.scheduler;

/** An HTTP request that calls work for. Its client is waiting, and it takes up heap for as long as they wait. */
public interface WebRequest {
    /** True once the response has ended. Its calls that remain are fire-and-forget. */
    boolean isFinished();
}
