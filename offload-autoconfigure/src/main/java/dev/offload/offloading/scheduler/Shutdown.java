package dev.offload.offloading.scheduler;

import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A pool's shutdown phase, and the work that a graceful shutdown waits for. Changed under the pool's lock. */
final class Shutdown {

    private static final Logger log = LoggerFactory.getLogger(Shutdown.class);

    /** For this long, a call may follow one from the same call site. */
    private static final long REPEAT_NANOS = TimeUnit.SECONDS.toNanos(1);

    private enum Phase {
        OPEN,
        DRAINING,
        STOPPED
    }

    /** Streams, and other admitted work that is between two tasks. */
    final Set<OpenWork> open = ConcurrentHashMap.newKeySet();

    private final PoolSettings settings;
    private final PoolTimer timer;
    private volatile Phase phase = Phase.OPEN;
    private long drainingSince;
    private @Nullable CompletableFuture<Void> drained;

    Shutdown(PoolSettings settings, PoolTimer timer) {
        this.settings = settings;
        this.timer = timer;
    }

    boolean hasBegun() {
        return phase != Phase.OPEN;
    }

    boolean isStopped() {
        return phase == Phase.STOPPED;
    }

    /**
     * A draining pool admits nested calls, and the next steps of a chain of calls. A chain that comes back to a step
     * that it has taken, as with {@code repeat()}, may be endless.
     */
    boolean rejects(Task task) {
        Task parent = task.parent;
        if (phase != Phase.DRAINING || parent == null) {
            return hasBegun();
        }
        if (parent.waitingAncestor() != null) {
            return false;
        }
        if (parent.sitesSinceShutdown == null) {
            parent.sitesSinceShutdown = ConcurrentHashMap.newKeySet();
            parent.sitesSinceShutdown.add(parent.owner.callSite());
        }
        task.sitesSinceShutdown = parent.sitesSinceShutdown;
        return !task.sitesSinceShutdown.add(task.owner.callSite()) && task.submittedAt - drainingSince >= REPEAT_NANOS;
    }

    void reopen() {
        phase = Phase.OPEN;
    }

    void stop() {
        phase = Phase.STOPPED;
    }

    CompletableFuture<Void> drain(boolean busy) {
        if (!hasBegun()) {
            phase = Phase.DRAINING;
            drainingSince = System.nanoTime();
        }
        if (!busy && open.isEmpty()) {
            return CompletableFuture.completedFuture(null);
        }
        if (drained == null) {
            drained = new CompletableFuture<>();
        }
        return drained;
    }

    void check(boolean busy) {
        CompletableFuture<Void> waiter = drained;
        if (waiter != null && !busy && open.isEmpty()) {
            drained = null;
            // The future's callbacks must not run under the pool's lock.
            timer.after(0, () -> waiter.complete(null));
        }
    }

    /** Logs what a stop leaves unfinished, and returns the part whose callers can be told. */
    Stream<Rejectable> unfinished(List<Task> queued, List<Task> running) {
        List<OpenWork> between = List.copyOf(open);
        if (queued.size() + running.size() + between.size() > 0) {
            log.warn(
                    "Scheduler '{}' stopped with work unfinished: {} running, {} queued, {} open. To wait for longer,"
                            + " raise spring.lifecycle.timeout-per-shutdown-phase.",
                    settings.name(),
                    running.size(),
                    queued.size(),
                    between.size());
        }
        Stream<Task> calls =
                Stream.concat(queued.stream(), running.stream()).filter(task -> task.kind == Task.Kind.CALL);
        return Stream.concat(calls, between.stream());
    }
}
