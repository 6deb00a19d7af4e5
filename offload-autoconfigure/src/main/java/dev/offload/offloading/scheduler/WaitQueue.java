package dev.offload.offloading.scheduler;

import dev.offload.offloading.scheduler.Task.Kind;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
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

    /** A queue of up to this size keeps no reserve for other operations. */
    static final int EXACT_UP_TO = 1_000;

    /** A request's continuations go ahead of new calls until it has held threads for this long. */
    private static final long URGENT_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

    private final Set<Share> shares = new LinkedHashSet<>();
    private final Map<WebRequest, Set<Task>> callsByRequest = new HashMap<>();
    private volatile int calls;
    private volatile int size;
    private int awaitingStart;
    private long arrivals;

    /** One bit for each of the last 64 departures: set if its caller had given up. */
    private long departures;

    private int picks;
    private boolean preferContinuation;

    /** How many tasks count against the queue's capacity. May be read without the lock, as may {@link #size()}. */
    int calls() {
        return calls;
    }

    int size() {
        return size;
    }

    /** {@code finishing} calls are about to get a permit, and do not count. */
    boolean hasRoom(Task task, Share share, int finishing, PoolSettings settings) {
        int held = share.calls.size() - finishing;
        WebRequest request = task.owner.request();
        return Share.mayTake(held, calls - finishing, settings.queueCapacity(), EXACT_UP_TO)
                && (request == null || callsByRequest.containsKey(request) || hasRoomInHeap(held, settings));
    }

    /** For a continuation that {@link Task#awaitsStart}. The queue's capacity does not apply, as it was admitted before. */
    boolean hasRoomInHeap(Share share, PoolSettings settings) {
        return hasRoomInHeap(share.calls.size() + share.urgent.size(), settings);
    }

    private boolean hasRoomInHeap(int held, PoolSettings settings) {
        return Share.mayTake(held, callsByRequest.size() + awaitingStart, settings.maxWaitingRequests(), 0);
    }

    @SuppressWarnings("NonAtomicVolatileUpdate")
    void add(Task task, Share share) {
        WebRequest request = task.owner.request();
        task.share = share;
        task.arrival = arrivals++;
        listOf(task, share).add(task);
        shares.add(share);
        size++;
        awaitingStart += task.awaitsStart ? 1 : 0;
        if (task.kind != Kind.CONTINUATION) {
            calls++;
            if (request != null) {
                callsByRequest
                        .computeIfAbsent(request, key -> new LinkedHashSet<>(2))
                        .add(task);
            }
        }
    }

    /** Returns the share that it was waiting in. */
    @SuppressWarnings("NonAtomicVolatileUpdate")
    Share remove(Task task) {
        Share share = Objects.requireNonNull(task.share);
        task.share = null;
        listOf(task, share).remove(task);
        if (!share.hasWaiting()) {
            shares.remove(share);
        }
        size--;
        awaitingStart -= task.awaitsStart ? 1 : 0;
        if (task.kind != Kind.CONTINUATION) {
            departures = --calls == 0 ? 0 : departures;
            callsByRequest.computeIfPresent(
                    task.owner.request(), (request, tasks) -> tasks.remove(task) && tasks.isEmpty() ? null : tasks);
        }
        return share;
    }

    /**
     * A request with a body releases its first permit at once, and does its work in a continuation. If new calls kept
     * overtaking those, the queue's limits would bound nothing.
     */
    private static TaskList listOf(Task task, Share share) {
        if (task.kind != Kind.CONTINUATION) {
            return share.calls;
        }
        return task.owner.request() != null && task.nanosBefore < URGENT_NANOS ? share.urgent : share.continuations;
    }

    List<Task> callsOf(WebRequest request) {
        return List.copyOf(callsByRequest.getOrDefault(request, Set.of()));
    }

    /** A caller gave up on a task that had to wait, before or after it started. */
    void abandoned() {
        if (calls > 0) {
            departures = departures << 1 | 1;
        }
    }

    /** Chooses the task that gets a free permit. Calls and ordinary continuations alternate, so that neither starves. */
    @Nullable
    Task choose(Predicate<Share> eligible, boolean mayReorder) {
        Task urgent = null;
        Task continuation = null;
        Task oldest = null;
        Task newest = null;
        for (Share share : shares) {
            if (eligible.test(share)) {
                urgent = pick(urgent, share.urgent.oldest(), true);
                continuation = pick(continuation, share.continuations.oldest(), true);
                oldest = pick(oldest, share.calls.oldest(), true);
                newest = pick(newest, share.calls.newest(), false);
            }
        }
        if (urgent != null || oldest == null) {
            return urgent != null ? urgent : continuation;
        }
        preferContinuation = !preferContinuation;
        if (preferContinuation && continuation != null) {
            return continuation;
        }
        boolean overloaded = mayReorder && Long.bitCount(departures) >= ABANDONED_THRESHOLD;
        departures <<= 1;
        return overloaded && ++picks % OLDEST_EVERY != 0 ? newest : oldest;
    }

    /** The oldest of the tasks that are first in their lists and meet the condition. */
    @Nullable
    Task oldest(BiPredicate<Task, Share> condition) {
        return shares.stream()
                .flatMap(share -> share.lists()
                        .flatMap(list -> Stream.ofNullable(list.oldest()))
                        .filter(task -> condition.test(task, share)))
                .min(Comparator.comparingLong(task -> task.arrival))
                .orElse(null);
    }

    private static @Nullable Task pick(@Nullable Task one, @Nullable Task other, boolean older) {
        return one == null || (other != null && (other.arrival < one.arrival) == older) ? other : one;
    }

    Stream<Task> stream() {
        return shares.stream().flatMap(Share::lists).flatMap(TaskList::stream);
    }

    long oldestAge(long now) {
        return shares.stream()
                .flatMap(Share::lists)
                .flatMap(list -> Stream.ofNullable(list.oldest()))
                .mapToLong(task -> now - task.submittedAt)
                .max()
                .orElse(0);
    }
}
