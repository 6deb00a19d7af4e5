package dev.offload.detection.watchdog;

import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;

/** The watchdog's thread, from one start to the next stop. */
final class Patrol {

    private static final int MAX_LOOPS = 1_024;

    /** In thresholds. A round may load classes or wait for a safepoint; beyond this, the process stood still in it. */
    private static final int SLOWEST_ROUND = 10;

    private final Timing timing;
    private final Sampler sampler;
    private final Findings findings;
    private final LoopFinder finder;
    private final Map<Thread, LoopMonitor> monitors = new ConcurrentHashMap<>();
    private final Thread thread = Daemons.create("offload-watchdog", this::run);
    private volatile boolean stopped;
    private long nextBeat = System.nanoTime();

    Patrol(Set<LoopGroup> groups, Timing timing, Sampler sampler, Findings findings) {
        this.timing = timing;
        this.sampler = sampler;
        this.findings = findings;
        finder = new LoopFinder(groups);
    }

    void start() {
        thread.start();
    }

    void stop() {
        stopped = true;
        LockSupport.unpark(thread);
        Daemons.awaitEnd(thread);
    }

    Collection<LoopMonitor> monitors() {
        return monitors.values();
    }

    private void run() {
        while (!stopped) {
            try {
                long start = System.nanoTime();
                long rest = round();
                long end = System.nanoTime();
                if (end - start >= SLOWEST_ROUND * timing.threshold()) {
                    paused(start, end, 0);
                }
                rest(Math.max(0, rest));
            } catch (RuntimeException | Error e) {
                findings.failed(e);
                LockSupport.parkNanos(timing.period());
            }
        }
        monitors().forEach(LoopMonitor::collectAnswer);
    }

    /** Returns the time until there is more to do. */
    private long round() {
        if (System.nanoTime() - nextBeat >= 0) {
            finder.scan(monitors::containsKey, this::watch);
            monitors().removeIf(monitor -> !monitor.beat());
            nextBeat = System.nanoTime() + timing.period();
            findings.roundDone(monitors.size());
        }
        long rest = Long.MAX_VALUE;
        for (LoopMonitor monitor : monitors()) {
            rest = Math.min(rest, monitor.followUp());
        }
        return Math.min(rest, nextBeat - System.nanoTime());
    }

    private void watch(Thread loopThread, LoopGroup.Loop loop) {
        if (monitors.size() < MAX_LOOPS) {
            monitors.put(loopThread, new LoopMonitor(loopThread, loop, timing, sampler, findings));
        }
    }

    /** A thread that only sleeps, and wakes a whole threshold late, was stopped with the rest of the process. */
    private void rest(long nanos) {
        // An interrupt left standing would turn every rest into a spin.
        Thread.interrupted();
        long due = System.nanoTime() + nanos;
        LockSupport.parkNanos(nanos);
        long now = System.nanoTime();
        if (now - due >= timing.threshold()) {
            paused(due, now, nanos / 2);
        }
    }

    /** {@code unseen} is the likely part of the pause that came before {@code from}. */
    private void paused(long from, long to, long unseen) {
        monitors().forEach(monitor -> monitor.processPaused(from, to));
        monitors().stream()
                .map(monitor -> monitor.group)
                .distinct()
                .forEach(group -> findings.paused(group, to - from + unseen));
    }
}
