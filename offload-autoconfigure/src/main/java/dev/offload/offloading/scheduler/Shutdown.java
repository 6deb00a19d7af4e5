package dev.offload.offloading.scheduler;

import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A pool's shutdown phase, and the work that a graceful shutdown waits for. Changed under the pool's lock. */
final class Shutdown {

    private static final Logger log = LoggerFactory.getLogger(Shutdown.class);

    private enum Phase {
        OPEN,
        DRAINING,
        STOPPED
    }

    /** Admitted work that is between tasks, such as a stream that waits for demand. */
    final Set<Rejectable> open = ConcurrentHashMap.newKeySet();

    private final PoolSettings settings;
    private final PoolTimer timer;
    private volatile Phase phase = Phase.OPEN;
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

    boolean rejects(boolean nested) {
        return nested ? isStopped() : hasBegun();
    }

    void reopen() {
        phase = Phase.OPEN;
    }

    void stop() {
        phase = Phase.STOPPED;
    }

    CompletableFuture<Void> drain(int permitsInUse) {
        if (!hasBegun()) {
            phase = Phase.DRAINING;
        }
        if (permitsInUse == 0 && open.isEmpty()) {
            return CompletableFuture.completedFuture(null);
        }
        if (drained == null) {
            drained = new CompletableFuture<>();
        }
        return drained;
    }

    void check(int permitsInUse) {
        CompletableFuture<Void> waiter = drained;
        if (waiter != null && permitsInUse == 0 && open.isEmpty()) {
            drained = null;
            // The future's callbacks must not run under the pool's lock.
            timer.after(0, () -> waiter.complete(null));
        }
    }

    /** Logs what a stop leaves unfinished, and returns the part whose callers can be told. */
    Stream<Rejectable> unfinished(List<Task> queued, List<Task> running) {
        List<Rejectable> between = List.copyOf(open);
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
