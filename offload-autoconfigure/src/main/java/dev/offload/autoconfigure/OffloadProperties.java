package dev.offload.autoconfigure;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * Every {@code offload.*} setting. A key that is not here stops start-up, as does a value that
 * {@link OffloadPropertiesValidator} rejects.
 *
 * @param schedulers Schedulers by name. Those named 'default' and 'jdbc' always exist.
 */
@ConfigurationProperties(prefix = "offload", ignoreUnknownFields = false)
public record OffloadProperties(
        @DefaultValue Map<String, Scheduler> schedulers,
        @DefaultValue Context context,
        @DefaultValue Watchdog watchdog,
        @DefaultValue Blockhound blockhound) {

    /**
     * One scheduler's limits.
     *
     * @param maxConcurrency Tasks that run at once. Each may have one nested call running beyond the limit. By default
     *     200, and for 'jdbc' one less than the size of the connection pool.
     * @param queueCapacity Calls that may wait for a thread. With 0, none may. By default 10000, and no more web
     *     requests than the heap has room for.
     * @param maxQueueWait How long a call may wait for a thread before it is rejected, or 'none'. By default 30s for
     *     a web request's first call, and no limit for others.
     * @param readerTimeout How long a client may read nothing of an open Stream while other calls wait for its permit.
     * @param threads Kind of threads. By default, virtual where Spring Boot's own are.
     * @param interruptOnCancel Whether a caller who gives up interrupts the running task.
     */
    public record Scheduler(
            @Nullable Integer maxConcurrency,
            @Nullable Integer queueCapacity,
            @Nullable String maxQueueWait,
            @DefaultValue("60s") Duration readerTimeout,
            @Nullable Threads threads,
            @DefaultValue("false") boolean interruptOnCancel) {

        /** The limits of a scheduler for which nothing is set. */
        static Scheduler defaults() {
            return new Binder().bindOrCreate("scheduler", Scheduler.class);
        }
    }

    /** The kind of threads that a scheduler runs on. */
    public enum Threads {
        PLATFORM,
        VIRTUAL
    }

    /**
     * What an offloaded task finds in its MDC.
     *
     * @param mdcKeys Reactor Context keys that appear in the MDC.
     * @param requestIdHeader Request header that supplies the MDC key 'requestId'.
     */
    public record Context(
            @DefaultValue List<String> mdcKeys,
            @DefaultValue("X-Request-Id") String requestIdHeader) {

        public Context {
            // A properties file keeps the spaces at the end of a line.
            requestIdHeader = requestIdHeader.strip();
        }
    }

    /**
     * Detection of stalled event loops.
     *
     * @param enabled Whether to watch the event loops for stalls.
     * @param threshold How long an event loop may take no task before it counts as stalled.
     */
    public record Watchdog(
            @DefaultValue("true") boolean enabled,
            @DefaultValue("100ms") Duration threshold) {}

    /**
     * Detection of blocking calls, with BlockHound where it can run and with Flight Recorder elsewhere.
     *
     * @param enabled Whether to detect blocking calls. By default, only when one of the listed profiles is active.
     * @param profiles Profiles in which blocking calls are detected.
     * @param mode Whether a blocking call is only reported, or also throws, which needs BlockHound.
     * @param allow Methods inside which blocking is accepted, each as 'Type#method' or 'com.example.Type#method'.
     */
    public record Blockhound(
            @Nullable Boolean enabled,
            @DefaultValue({"dev", "development", "local"}) List<String> profiles,
            @DefaultValue("report") Mode mode,
            @DefaultValue List<String> allow) {}

    /** What happens to a blocking call that BlockHound catches. */
    public enum Mode {
        REPORT,
        FAIL
    }
}
