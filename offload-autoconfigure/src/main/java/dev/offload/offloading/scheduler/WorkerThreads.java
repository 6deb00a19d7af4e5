package dev.offload.offloading.scheduler;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A pool's threads, and which to wake. Guarded by the pool's lock.
 *
 * <p>At most one thread is being woken at a time, and it wakes the next if it leaves a ready task behind. Short tasks are thus
 * taken by threads that are awake anyway, while a burst of long ones still gets a thread each. The thread that parked
 * last is woken first: its caches are warm, and the others can retire.
 */
final class WorkerThreads {

    private final Set<WorkerThread> all = new HashSet<>();
    private final Deque<WorkerThread> idle = new ArrayDeque<>();
    private final Supplier<WorkerThread> factory;
    private @Nullable WorkerThread waking;

    WorkerThreads(Supplier<WorkerThread> factory) {
        this.factory = factory;
    }

    /** Returns the worker to wake once the lock is released, or null if one is being woken already. */
    @Nullable
    WorkerThread nextToWake() {
        if (waking != null) {
            return null;
        }
        WorkerThread worker = idle.pollFirst();
        if (worker == null) {
            worker = factory.get();
            all.add(worker);
        }
        waking = worker;
        return worker;
    }

    void arrived(WorkerThread worker) {
        if (waking == worker) {
            waking = null;
        }
    }

    void park(WorkerThread worker) {
        idle.addFirst(worker);
    }

    /** Returns false if the worker has been woken meanwhile. */
    boolean retireIfIdle(WorkerThread worker) {
        return idle.removeLastOccurrence(worker) && all.remove(worker);
    }

    void remove(WorkerThread worker) {
        arrived(worker);
        all.remove(worker);
    }

    List<WorkerThread> takeIdle() {
        List<WorkerThread> taken = new ArrayList<>(idle);
        idle.clear();
        return taken;
    }

    Stream<Task> runningTasks() {
        return all.stream().flatMap(worker -> Stream.ofNullable(worker.task));
    }
}
