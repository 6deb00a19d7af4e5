package dev.offload.offloading.scheduler;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * One scheduler's settings, as {@code offload.schedulers.<name>.*} gives them.
 *
 * @param maxWaitingRequests how many web requests may have calls in the queue
 * @param maxQueueWait null for no limit
 * @param maxWaitForRequestsOnly whether that limit applies only to a web request's first call
 */
public record PoolSettings(
        String name,
        int maxConcurrency,
        int queueCapacity,
        int maxWaitingRequests,
        @Nullable Duration maxQueueWait,
        boolean maxWaitForRequestsOnly,
        Duration readerTimeout,
        boolean virtualThreads,
        boolean interruptOnCancel) {

    PoolSettings withMaxConcurrency(int limit) {
        return new PoolSettings(
                name,
                limit,
                queueCapacity,
                maxWaitingRequests,
                maxQueueWait,
                maxWaitForRequestsOnly,
                readerTimeout,
                virtualThreads,
                interruptOnCancel);
    }

    /** The full name of one of this scheduler's properties. */
    public String property(String key) {
        return "offload.schedulers." + name + "." + key;
    }
}
