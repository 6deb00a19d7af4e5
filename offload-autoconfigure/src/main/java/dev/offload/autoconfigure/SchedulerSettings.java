package dev.offload.autoconfigure;

import dev.offload.autoconfigure.OffloadProperties.Scheduler;
import dev.offload.autoconfigure.OffloadProperties.Threads;
import dev.offload.offloading.scheduler.PoolSettings;
import dev.offload.offloading.scheduler.Pools;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.convert.DurationStyle;
import org.springframework.util.StringUtils;

/** The schedulers that an application has, with the defaults for what its properties leave out. */
final class SchedulerSettings {
    static final String JDBC = "jdbc";

    private static final int MAX_CONCURRENCY = 200;

    /** One less than the default size of Boot's connection pool. */
    private static final int JDBC_MAX_CONCURRENCY = 9;

    private static final int QUEUE_CAPACITY = 10_000;
    private static final Duration REQUEST_QUEUE_WAIT = Duration.ofSeconds(30);

    /** A waiting request keeps its connection and its exchange, which take a third of this or less. */
    private static final int HEAP_BYTES_FOR_A_REQUEST = 64 * 1024;

    private final Map<String, Map.Entry<String, Scheduler>> byKey = new LinkedHashMap<>();

    SchedulerSettings(OffloadProperties properties) {
        Scheduler defaults = Scheduler.defaults();
        List.of(Pools.DEFAULT, JDBC).forEach(name -> byKey.put(name, Map.entry(name, defaults)));
        // The binder gives "my-db" and an environment variable's "mydb" an entry each, with the same values. The
        // longest spelling names the threads and the meters.
        properties
                .schedulers()
                .forEach((name, scheduler) -> byKey.compute(
                        Pools.key(name),
                        (key, other) -> Map.entry(
                                other == null || name.length() > other.getKey().length() ? name : other.getKey(),
                                scheduler)));
    }

    boolean setsJdbcConcurrency() {
        return Objects.requireNonNull(byKey.get(JDBC)).getValue().maxConcurrency() != null;
    }

    List<PoolSettings> resolve(boolean virtualByDefault, long heapBytes) {
        int roomForRequests = (int) Math.min(QUEUE_CAPACITY, heapBytes / HEAP_BYTES_FOR_A_REQUEST / byKey.size());
        return byKey.values().stream()
                .map(named -> resolve(named.getKey(), named.getValue(), virtualByDefault, roomForRequests))
                .toList();
    }

    private static PoolSettings resolve(String name, Scheduler set, boolean virtualByDefault, int roomForRequests) {
        String wait = set.maxQueueWait();
        return new PoolSettings(
                name,
                Objects.requireNonNullElse(
                        set.maxConcurrency(), Pools.key(name).equals(JDBC) ? JDBC_MAX_CONCURRENCY : MAX_CONCURRENCY),
                Objects.requireNonNullElse(set.queueCapacity(), QUEUE_CAPACITY),
                set.queueCapacity() == null && roomForRequests < QUEUE_CAPACITY ? roomForRequests : Integer.MAX_VALUE,
                queueWait(wait),
                !StringUtils.hasText(wait),
                set.readerTimeout(),
                set.threads() == null ? virtualByDefault : set.threads() == Threads.VIRTUAL,
                set.interruptOnCancel());
    }

    /** Returns null for no limit. */
    static @Nullable Duration queueWait(@Nullable String property) {
        if (property == null || property.isBlank()) {
            return REQUEST_QUEUE_WAIT;
        }
        return property.strip().equalsIgnoreCase("none") ? null : DurationStyle.detectAndParse(property.strip());
    }
}
