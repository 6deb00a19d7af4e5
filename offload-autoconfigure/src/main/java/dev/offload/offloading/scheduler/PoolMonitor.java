package dev.offload.offloading.scheduler;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Looks at a busy pool twice a second, to explain and to undo what keeps its queue from moving. */
final class PoolMonitor {
    static final long INTERVAL_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

    /** A pool in which nothing has started for this long is checked for a deadlock. */
    private static final long DEADLOCK_NANOS = TimeUnit.SECONDS.toNanos(3);

    private final Pool pool;
    private final SaturationLog log = new SaturationLog();
    private long started = -1;
    private long progressAt;

    PoolMonitor(Pool pool) {
        this.pool = pool;
    }

    /** Called by one thread at a time. */
    void check(PoolSnapshot state) {
        if (state.started() != started) {
            started = state.started();
            progressAt = state.now();
        }
        if (state.queued() > 0) {
            cutOffIdleReaders(state);
            startAwaitedSiblings(state);
            if (state.now() - progressAt >= DEADLOCK_NANOS && isWaitingForItsOwnQueue(state)) {
                pool.allowOverdraft(DEADLOCK_NANOS);
            }
        }
        log.check(state);
    }

    private static void cutOffIdleReaders(PoolSnapshot state) {
        PoolSettings settings = state.settings();
        for (Task stream : state.idleStreams()) {
            WebRequest request = stream.owner.request();
            if (request != null
                    && !request.isFinished()
                    && state.now() - stream.idleSince >= TimeUnit.NANOSECONDS.convert(settings.readerTimeout())
                    && state.running().stream().noneMatch(task -> task.owner.request() == request)) {
                stream.owner.failed(new TimeoutException("The client of " + stream.owner.operation()
                        + " read nothing for " + settings.readerTimeout().toMillis()
                        + " ms while other calls waited for its permit. To allow more, raise "
                        + settings.property("reader-timeout") + "."));
            }
        }
    }

    /** A task lends its permit to one child at a time, and that child may be waiting for another. */
    private void startAwaitedSiblings(PoolSnapshot state) {
        for (Task task : state.running()) {
            Task lender = task.lender;
            if (lender != null
                    && state.now() - task.startedAt >= 2 * INTERVAL_NANOS
                    && ThreadWaits.isParked(task.thread)) {
                pool.startSibling(lender);
            }
        }
    }

    /**
     * Behind an asynchronous boundary that drops the context, a call cannot be seen to be nested. Its parent is then
     * waiting for a result, or is a stream with no client that waits for its rows to be processed.
     */
    private static boolean isWaitingForItsOwnQueue(PoolSnapshot state) {
        return state.idleStreams().stream().allMatch(stream -> stream.owner.request() == null)
                && state.running().stream().allMatch(task -> ThreadWaits.isAwaitingResult(task.thread));
    }
}
