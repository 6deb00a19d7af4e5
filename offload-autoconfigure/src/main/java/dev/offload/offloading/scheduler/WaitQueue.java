package dev.offload.offloading.scheduler;

import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The tasks that wait for a permit. Guarded by the pool's lock.
 *
 * <p>Calls go in order of arrival, until 8 of the last 64 to leave a queue that has not emptied were abandoned by their
 * callers. While that holds, the oldest are about to be abandoned too, so the newest go first, and every 16th permit
 * goes to the oldest.
 */
final class WaitQueue {

    private static final int ABANDONED_THRESHOLD = 8;
    private static final int OLDEST_EVERY = 16;

    private final TaskList calls = new TaskList();
    private final TaskList continuations = new TaskList();

    private final PoolSettings settings;

    /** One bit for each of the last 64 departures: set if its caller had given up. */
    private long departures;

    private int picks;
    private boolean preferContinuation;

    WaitQueue(PoolSettings settings) {
        this.settings = settings;
    }

    /** How many tasks count against the queue's capacity. */
    int calls() {
        return calls.size();
    }

    int size() {
        return calls.size() + continuations.size();
    }

    void add(Task task) {
        (task.kind == Task.Kind.CONTINUATION ? continuations : calls).add(task);
    }

    void remove(Task task) {
        (task.kind == Task.Kind.CONTINUATION ? continuations : calls).remove(task);

        if (calls.size() == 0) {
            departures = 0;
        }
    }

    /** A caller gave up on a task that had to wait, before or after it started. */
    void abandoned() {
        if (calls.size() > 0) {
            departures = departures << 1 | 1;
        }
    }

    /** Chooses the task that gets a free permit. The two lists take turns, so that neither starves the other. */
    @Nullable
    Task choose() {
        preferContinuation = !preferContinuation;
        if (calls.size() == 0 || (preferContinuation && continuations.size() > 0)) {
            return continuations.oldest();
        }
        boolean overloaded = Long.bitCount(departures) >= ABANDONED_THRESHOLD && settings.maxConcurrency() > 1;
        departures <<= 1;
        return overloaded && ++picks % OLDEST_EVERY != 0 ? calls.newest() : calls.oldest();
    }

    Stream<Task> stream() {
        return Stream.concat(calls.stream(), continuations.stream());
    }

    long oldestAge(long now) {
        return Stream.of(calls, continuations)
                .flatMap(list -> list.stream().limit(1))
                .mapToLong(task -> now - task.submittedAt)
                .max()
                .orElse(0);
    }
}
