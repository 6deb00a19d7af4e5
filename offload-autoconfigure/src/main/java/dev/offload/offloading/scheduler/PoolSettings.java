package dev.offload.offloading.scheduler;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** One scheduler's settings, as {@code offload.schedulers.<name>.*} gives them. */
public record PoolSettings(
        String name,
        int maxConcurrency,
        int queueCapacity,
        @Nullable Duration maxQueueWait,
        boolean virtualThreads,
        boolean interruptOnCancel) {

    /** The full name of one of this scheduler's properties. */
    public String property(String key) {
        return "offload.schedulers." + name + "." + key;
    }
}
