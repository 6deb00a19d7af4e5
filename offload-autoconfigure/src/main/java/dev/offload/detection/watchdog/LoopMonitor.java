package dev.offload.detection.watchdog;

import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/** Sends one loop a heartbeat at a time, and samples the loop's thread while a heartbeat is late. */
final class LoopMonitor {

    /** See {@link Watchdog#withoutHeartbeats}. */
    static volatile boolean suspended;

    final String group;
    final LoopProfiler profiler;

    private final Thread thread;
    private final LoopGroup.Loop loop;
    private final Timing timing;
    private final ThreadSampler sampler;
    private final StallReporter reporter;
    private final IdleDetector idleDetector;

    private @Nullable Heartbeat heartbeat;
    private volatile @Nullable Stall stall;
    private long lastResponsive;

    LoopMonitor(
            Thread thread,
            LoopGroup.Loop loop,
            Timing timing,
            ThreadSampler sampler,
            BlockedCalls calls,
            StallReporter reporter) {
        this.thread = thread;
        this.loop = loop;
        this.timing = timing;
        this.sampler = sampler;
        this.reporter = reporter;
        idleDetector = new IdleDetector(thread, sampler);
        group = reporter.groupOf(thread);
        profiler = new LoopProfiler(thread, group, sampler, calls, reporter.blockedTime);
        lastResponsive = System.nanoTime() - timing.period();
    }

    /** Sends the next heartbeat, unless the last still waits. Returns false if the loop is gone. */
    boolean sendHeartbeat() {
        collectAnswer();
        try {
            if (!loop.isOpen()) {
                return false;
            }
            if (heartbeat == null && (suspended || idleDetector.isIdle())) {
                lastResponsive = System.nanoTime();
            } else if (heartbeat == null) {
                heartbeat = new Heartbeat(lastResponsive, timing.period());
                loop.execute(heartbeat);
            } else if (stall == null) {
                stall = new Stall(thread, group, heartbeat, timing, sampler, reporter.warmups);
            }
            return true;
        } catch (RejectedExecutionException e) {
            // A loop that closes, or whose queue is full. If it lives on, it is found again.
            return false;
        } catch (RuntimeException e) {
            // Thrown by a scheduler hook, for example. The other loops must still get their heartbeats.
            reporter.failed(e);
            return false;
        }
    }

    /** Takes a sample if one is due, and returns the time until the next. */
    long sampleIfDue() {
        Stall current = stall;
        if (current == null || current.heartbeat.isAnswered()) {
            return Long.MAX_VALUE;
        }
        if (current.untilNextSample(System.nanoTime()) <= 0) {
            current.sample();
            if (stallInProgress() != null) {
                reporter.stalling(current);
            }
        }
        return current.untilNextSample(System.nanoTime());
    }

    void processPaused(long from, long to) {
        if (heartbeat != null) {
            heartbeat.subtractPause(from, to);
        }
    }

    /** May be called from any thread. */
    @Nullable
    Stall stallInProgress() {
        Stall current = stall;
        return current != null && !current.heartbeat.isAnswered() && current.hasReachedThreshold(System.nanoTime())
                ? current
                : null;
    }

    void collectAnswer() {
        Heartbeat answered = heartbeat;
        if (answered == null || !answered.isAnswered()) {
            return;
        }
        Stall ended = stall;
        heartbeat = null;
        stall = null;
        lastResponsive = answered.end(0);
        reporter.lag(group, lastResponsive - answered.sentAt);
        if (answered.waited(lastResponsive) < timing.threshold()) {
            return;
        }
        if (ended == null) {
            reporter.paused(group, answered.stallLength(lastResponsive));
        } else {
            ended.classify(true);
            reporter.ended(ended, answered.stallLength(lastResponsive));
        }
    }
}
