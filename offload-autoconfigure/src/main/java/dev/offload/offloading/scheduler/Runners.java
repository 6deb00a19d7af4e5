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
 * <p>One thread at most is on its way at a time, and it calls the next if it leaves work behind. Short tasks are thus
 * taken by threads that are awake anyway, while a burst of long ones still gets a thread each. The thread that parked
 * last is woken first: its caches are warm, and the others can retire.
 */
final class Runners {

    private final Set<Runner> all = new HashSet<>();
    private final Deque<Runner> idle = new ArrayDeque<>();
    private final Supplier<Runner> factory;
    private @Nullable Runner onItsWay;

    Runners(Supplier<Runner> factory) {
        this.factory = factory;
    }

    /** Returns the runner to wake once the lock is released, or null if one is coming already. */
    @Nullable
    Runner call() {
        if (onItsWay != null) {
            return null;
        }
        Runner runner = idle.pollFirst();
        if (runner == null) {
            runner = factory.get();
            all.add(runner);
        }
        onItsWay = runner;
        return runner;
    }

    void arrived(Runner runner) {
        if (onItsWay == runner) {
            onItsWay = null;
        }
    }

    void park(Runner runner) {
        idle.addFirst(runner);
    }

    /** Returns false if the runner has been called meanwhile. */
    boolean retireIfIdle(Runner runner) {
        return idle.removeLastOccurrence(runner) && all.remove(runner);
    }

    void remove(Runner runner) {
        arrived(runner);
        all.remove(runner);
    }

    List<Runner> takeIdle() {
        List<Runner> taken = new ArrayList<>(idle);
        idle.clear();
        return taken;
    }

    Stream<Task> runningTasks() {
        return all.stream().flatMap(runner -> Stream.ofNullable(runner.task));
    }
}
