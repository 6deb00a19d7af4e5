package dev.offload.detection.watchdog;

import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/** Keeps at most one heartbeat with one loop, and follows it up when it is late. */
final class LoopMonitor {

    final String group;

    private final Thread thread;
    private final LoopGroup.Loop loop;
    private final Timing timing;
    private final Sampler sampler;
    private final Findings findings;
    private final IdleCheck idleCheck;

    private @Nullable Heartbeat heartbeat;
    private volatile @Nullable Stall stall;
    private long lastSeenWell;

    LoopMonitor(Thread thread, LoopGroup.Loop loop, Timing timing, Sampler sampler, Findings findings) {
        this.thread = thread;
        this.loop = loop;
        this.timing = timing;
        this.sampler = sampler;
        this.findings = findings;
        idleCheck = new IdleCheck(thread, sampler);
        group = findings.groupOf(thread);
        lastSeenWell = System.nanoTime() - timing.period();
    }

    /** Sends the next heartbeat, unless the last still waits. Returns false if the loop is gone. */
    boolean beat() {
        collectAnswer();
        try {
            if (!loop.isOpen()) {
                return false;
            }
            if (heartbeat == null && idleCheck.isIdle()) {
                lastSeenWell = System.nanoTime();
            } else if (heartbeat == null) {
                heartbeat = new Heartbeat(lastSeenWell, timing.period());
                loop.execute(heartbeat);
            } else if (stall == null) {
                stall = new Stall(thread, group, heartbeat, timing, sampler);
            }
            return true;
        } catch (RejectedExecutionException e) {
            // A loop that closes, or whose queue is full. If it lives on, it is found again.
            return false;
        } catch (RuntimeException e) {
            // A scheduler's hook, say. The other loops still need their turn.
            findings.failed(e);
            return false;
        }
    }

    /** Takes a sample if one is due, and returns the time until the next. */
    long followUp() {
        Stall current = stall;
        if (current == null || current.heartbeat.isAnswered()) {
            return Long.MAX_VALUE;
        }
        if (current.untilNextSample(System.nanoTime()) <= 0) {
            current.sample();
            if (stallInProgress() != null) {
                findings.stalling(current);
            }
        }
        return current.untilNextSample(System.nanoTime());
    }

    void processPaused(long from, long to) {
        if (heartbeat != null) {
            heartbeat.discount(from, to);
        }
    }

    /** Any thread may ask. */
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
        lastSeenWell = answered.end(0);
        findings.lag(group, lastSeenWell - answered.sentAt);
        if (answered.waited(lastSeenWell) < timing.threshold()) {
            return;
        }
        if (ended == null) {
            findings.paused(group, answered.stallLength(lastSeenWell));
        } else {
            ended.conclude();
            findings.ended(ended, answered.stallLength(lastSeenWell));
        }
    }
}
