package dev.offload.offloading.scheduler;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Warns when a pool stays full or a task runs very long, and says which operation that is and where it stands. */
final class SaturationLog {
    private static final Logger log = LoggerFactory.getLogger(SaturationLog.class);
    private static final long FULL_NANOS = TimeUnit.SECONDS.toNanos(5);
    private static final long LONG_TASK_NANOS = TimeUnit.SECONDS.toNanos(60);
    private static final long REPEAT_NANOS = TimeUnit.MINUTES.toNanos(10);
    private static final int SAMPLED_THREADS = 20;

    /** When each operation was last warned of, for as long as that keeps it from being repeated. */
    private final Map<String, Long> warnedAt = new HashMap<>();

    private boolean full;
    private long fullSince;

    void check(PoolSnapshot state) {
        long now = state.now();
        warnedAt.values().removeIf(at -> now - at >= REPEAT_NANOS);
        boolean wasFull = full;
        full = state.queued() > 0
                || state.permitHolders().count() >= state.settings().maxConcurrency();
        fullSince = wasFull ? fullSince : now;
        if (full && now - fullSince >= FULL_NANOS) {
            mostCommon(state.permitHolders().map(task -> task.owner.operation()))
                    .ifPresent(operation -> warn(
                            state,
                            operation,
                            "has been full for " + seconds(now - fullSince) + " s, and " + state.queued()
                                    + " tasks are waiting"));
        }
        for (Task task : state.running()) {
            if (task.thread != null && now - task.startedAt >= LONG_TASK_NANOS) {
                warn(
                        state,
                        task.owner.operation(),
                        "has been running a task for " + seconds(now - task.startedAt) + " s");
            }
        }
    }

    private void warn(PoolSnapshot state, String operation, String symptom) {
        if (warnedAt.putIfAbsent(operation, state.now()) != null) {
            return;
        }
        List<Task> tasks = state.permitHolders()
                .filter(task -> task.owner.operation().equals(operation))
                .toList();
        String position = mostCommon(tasks.stream().limit(SAMPLED_THREADS).map(SaturationLog::position))
                .orElseThrow();
        PoolSettings settings = state.settings();
        log.warn(
                "Scheduler '{}' {}. {} holds {} of its {} permits, mostly {}. Give what it waits for a timeout, or give"
                        + " it a scheduler of its own with @Blocking(\"name\"). If that dependency can take more load,"
                        + " raise {}.",
                settings.name(),
                symptom,
                operation,
                tasks.size(),
                settings.maxConcurrency(),
                position,
                settings.property("max-concurrency"));
    }

    private static String position(Task task) {
        Thread thread = task.thread;
        return thread == null ? "for streams that wait for their readers" : "in " + ThreadWaits.position(thread);
    }

    private static Optional<String> mostCommon(Stream<String> values) {
        return values.collect(Collectors.groupingBy(value -> value, Collectors.counting())).entrySet().stream()
                .max(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey);
    }

    private static long seconds(long nanos) {
        return TimeUnit.NANOSECONDS.toSeconds(nanos);
    }
}
