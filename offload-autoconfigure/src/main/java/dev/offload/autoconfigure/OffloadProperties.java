package dev.offload.autoconfigure;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;

/** Every {@code offload.*} setting. A key that is not here stops start-up. */
@ConfigurationProperties(prefix = "offload", ignoreUnknownFields = false)
public class OffloadProperties {

    /** Schedulers by name. The one named 'default' always exists. */
    private final Map<String, Scheduler> schedulers = new LinkedHashMap<>();

    private final Context context = new Context();
    private final Watchdog watchdog = new Watchdog();
    private final Blockhound blockhound = new Blockhound();

    public Map<String, Scheduler> getSchedulers() {
        return schedulers;
    }

    public Context getContext() {
        return context;
    }

    public Watchdog getWatchdog() {
        return watchdog;
    }

    public Blockhound getBlockhound() {
        return blockhound;
    }

    private static void require(boolean valid, String property, @Nullable Object value, String accepted) {
        if (!valid) {
            throw new IllegalArgumentException(property + " is '" + value + "', but must be " + accepted);
        }
    }

    /** One scheduler's limits. */
    public static class Scheduler {

        /** Tasks that run at once. Each may have one nested call running beyond the limit. */
        private int maxConcurrency = 200;

        /** Calls that may wait for a thread. With 0, none may. */
        private int queueCapacity = 10_000;

        /** How long a call may wait for a thread before it is rejected. No limit by default. */
        private @Nullable Duration maxQueueWait;

        /** Kind of threads. By default, virtual where Spring Boot's own are. */
        private @Nullable Threads threads;

        /** Whether a caller who gives up interrupts the running task. */
        private boolean interruptOnCancel;

        public int getMaxConcurrency() {
            return maxConcurrency;
        }

        public void setMaxConcurrency(int maxConcurrency) {
            require(maxConcurrency > 0, "max-concurrency", maxConcurrency, "1 or more");
            this.maxConcurrency = maxConcurrency;
        }

        public int getQueueCapacity() {
            return queueCapacity;
        }

        public void setQueueCapacity(int queueCapacity) {
            require(queueCapacity >= 0, "queue-capacity", queueCapacity, "0 or more");
            this.queueCapacity = queueCapacity;
        }

        public @Nullable Duration getMaxQueueWait() {
            return maxQueueWait;
        }

        public void setMaxQueueWait(@Nullable Duration maxQueueWait) {
            require(
                    maxQueueWait == null || maxQueueWait.toMillis() > 0,
                    "max-queue-wait",
                    maxQueueWait,
                    "1ms or more, or left out");
            this.maxQueueWait = maxQueueWait;
        }

        public @Nullable Threads getThreads() {
            return threads;
        }

        public void setThreads(@Nullable Threads threads) {
            require(
                    threads != Threads.VIRTUAL || Runtime.version().feature() >= 21,
                    "threads",
                    "virtual",
                    "'platform' on Java " + Runtime.version().feature() + ": virtual threads need Java 21 or later");
            this.threads = threads;
        }

        public boolean isInterruptOnCancel() {
            return interruptOnCancel;
        }

        public void setInterruptOnCancel(boolean interruptOnCancel) {
            this.interruptOnCancel = interruptOnCancel;
        }
    }

    /** The kind of threads that a scheduler runs on. */
    public enum Threads {
        PLATFORM,
        VIRTUAL
    }

    /** What an offloaded task finds in its MDC. */
    public static class Context {

        /** Reactor Context keys that appear in the MDC. */
        private List<String> mdcKeys = List.of();

        /** Request header that supplies the MDC key 'requestId'. */
        private String requestIdHeader = "X-Request-Id";

        public List<String> getMdcKeys() {
            return mdcKeys;
        }

        public void setMdcKeys(List<String> mdcKeys) {
            this.mdcKeys = mdcKeys;
        }

        public String getRequestIdHeader() {
            return requestIdHeader;
        }

        public void setRequestIdHeader(String requestIdHeader) {
            require(
                    requestIdHeader.strip().matches("[\\w!#$%&'*+.^`|~-]+"),
                    "request-id-header",
                    requestIdHeader,
                    "a header name, such as X-Request-Id");
            this.requestIdHeader = requestIdHeader.strip();
        }
    }

    /** Detection of stalled event loops. */
    public static class Watchdog {

        /** Whether to watch the event loops for stalls. */
        private boolean enabled = true;

        /** How long an event loop may take no task before it counts as stalled. */
        private Duration threshold = Duration.ofMillis(100);

        public boolean isEnabled() {
            return enabled;
        }

        public void setEnabled(boolean enabled) {
            this.enabled = enabled;
        }

        public Duration getThreshold() {
            return threshold;
        }

        public void setThreshold(Duration threshold) {
            require(threshold.toMillis() > 0, "threshold", threshold, "1ms or more");
            this.threshold = threshold;
        }
    }

    /** Detection of blocking calls with BlockHound. */
    public static class Blockhound {

        /** Whether to install BlockHound. By default, only when one of the listed profiles is active. */
        private @Nullable Boolean enabled;

        /** Profiles in which BlockHound is installed. */
        private List<String> profiles = List.of("dev", "development", "local");

        /** Whether a blocking call is only reported, or also throws. */
        private Mode mode = Mode.REPORT;

        /** Methods inside which blocking is accepted, each as 'com.example.Type#method'. */
        private List<String> allow = List.of();

        public @Nullable Boolean getEnabled() {
            return enabled;
        }

        public void setEnabled(@Nullable Boolean enabled) {
            this.enabled = enabled;
        }

        public List<String> getProfiles() {
            return profiles;
        }

        public void setProfiles(List<String> profiles) {
            this.profiles = profiles;
        }

        public Mode getMode() {
            return mode;
        }

        public void setMode(Mode mode) {
            this.mode = mode;
        }

        public List<String> getAllow() {
            return allow;
        }

        public void setAllow(List<String> allow) {
            this.allow = allow;
        }
    }

    /** What happens to a blocking call that BlockHound catches. */
    public enum Mode {
        REPORT,
        FAIL
    }
}
