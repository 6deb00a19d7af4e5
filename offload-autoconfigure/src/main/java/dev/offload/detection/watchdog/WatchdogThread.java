package dev.offload.detection.watchdog;

import dev.offload.util.DaemonThreads;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;

/** Runs the watchdog from one start to the next stop: finds loops, drives their monitors, notices pauses. */
final class WatchdogThread {

    private static final int MAX_LOOPS = 1_024;
    private static final long STOP_TIMEOUT_MILLIS = 2_000;

    /** A round may load classes or wait for a safepoint. One that takes this many thresholds means a pause. */
    private static final int MAX_ROUND_THRESHOLDS = 10;

    private final Timing timing;
    private final ThreadSampler sampler;
    private final BlockedCalls calls;
    private final StallReporter reporter;
    private final ProfileSchedule profiling = new ProfileSchedule();
    private final LoopScanner scanner;
    private final Map<Thread, LoopMonitor> monitors = new ConcurrentHashMap<>();
    private final Thread thread = DaemonThreads.named("offload-watchdog").newThread(this::run);
    private volatile boolean stopped;
    private long nextHeartbeat = System.nanoTime();

    WatchdogThread(
            Set<LoopGroup> groups, Timing timing, ThreadSampler sampler, BlockedCalls calls, StallReporter reporter) {
        this.timing = timing;
        this.sampler = sampler;
        this.calls = calls;
        this.reporter = reporter;
        scanner = new LoopScanner(groups);
    }

    void start() {
        thread.start();
    }

    void stop() {
        stopped = true;
        LockSupport.unpark(thread);
        try {
            thread.join(STOP_TIMEOUT_MILLIS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    Collection<LoopMonitor> monitors() {
        return monitors.values();
    }

    private void run() {
        while (!stopped) {
            try {
                long start = System.nanoTime();
                long delay = round();
                long end = System.nanoTime();
                if (end - start >= MAX_ROUND_THRESHOLDS * timing.threshold()) {
                    paused(start, end, 0);
                }
                sleep(Math.max(0, delay));
            } catch (RuntimeException | Error e) {
                reporter.failed(e);
                LockSupport.parkNanos(timing.period());
            }
        }
        monitors().forEach(LoopMonitor::collectAnswer);
    }

    /** Returns the time until there is more to do. */
    private long round() {
        long start = System.nanoTime();
        boolean beats = start - nextHeartbeat >= 0;
        boolean profiles = profiling.untilDue(start) <= 0;
        if (beats) {
            scanner.scan(monitors::containsKey, this::watch);
        }
        // Before the heartbeats, which wake the loops.
        boolean foundBlocked = profiles && profile(profiling.weight(start));
        if (beats) {
            monitors().removeIf(monitor -> !monitor.sendHeartbeat());
            nextHeartbeat = System.nanoTime() + timing.period();
            reporter.roundDone(monitors.size());
        }
        if (profiles) {
            profiling.looked(start, foundBlocked, nextHeartbeat);
        }
        long delay = Long.MAX_VALUE;
        for (LoopMonitor monitor : monitors()) {
            delay = Math.min(delay, monitor.sampleIfDue());
        }
        long now = System.nanoTime();
        return Math.min(delay, Math.min(nextHeartbeat - now, profiling.untilDue(now)));
    }

    private boolean profile(long nanos) {
        boolean foundBlocked = false;
        for (LoopMonitor monitor : monitors()) {
            foundBlocked |= monitor.profiler.look(nanos);
        }
        return foundBlocked;
    }

    private void watch(Thread loopThread, LoopGroup.Loop loop) {
        if (monitors.size() < MAX_LOOPS) {
            monitors.put(loopThread, new LoopMonitor(loopThread, loop, timing, sampler, calls, reporter));
        }
    }

    /** If this thread wakes a whole threshold late, the entire process was paused. */
    private void sleep(long nanos) {
        // With the interrupt flag set, parkNanos would return at once, every time.
        Thread.interrupted();
        long due = System.nanoTime() + nanos;
        LockSupport.parkNanos(nanos);
        long now = System.nanoTime();
        if (now - due >= timing.threshold()) {
            paused(due, now, nanos / 2);
        }
    }

    /** {@code earlier} estimates how long the pause had already lasted at {@code from}. */
    private void paused(long from, long to, long earlier) {
        monitors().forEach(monitor -> monitor.processPaused(from, to));
        monitors().stream()
                .map(monitor -> monitor.group)
                .distinct()
                .forEach(group -> reporter.paused(group, to - from + earlier));
    }
}
