package dev.offload.detection.watchdog;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.offload.detection.findings.Allowances;
import dev.offload.detection.findings.Culprits;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.context.SmartLifecycle;

/**
 * Detects event loops that take no task, and finds out why. In the default lifecycle phase, it starts after the server
 * and stops before it. It can be started again.
 */
public final class Watchdog implements SmartLifecycle {

    private static final int MAX_LOOP_GROUPS = 256;

    private final boolean enabled;
    private final Timing timing;
    private final ThreadSampler sampler;
    private final BlockedCalls calls;
    private final StallReporter reporter;
    private final Set<LoopGroup> groups = ConcurrentHashMap.newKeySet();
    private volatile @Nullable WatchdogThread thread;

    /** One that is not enabled starts no thread, and its report is empty. The allowances excuse no stall. */
    public Watchdog(boolean enabled, Duration threshold, Culprits culprits, Allowances allowances) {
        this(enabled, Timing.of(threshold), culprits, allowances);
    }

    /** With the built-in allowances only. */
    public Watchdog(boolean enabled, Duration threshold, Culprits culprits) {
        this(enabled, Timing.of(threshold), culprits);
    }

    Watchdog(boolean enabled, Timing timing, Culprits culprits) {
        this(enabled, timing, culprits, Allowances.parse(List.of(), culprits));
    }

    private Watchdog(boolean enabled, Timing timing, Culprits culprits, Allowances allowances) {
        this.enabled = enabled;
        this.timing = timing;
        sampler = new ThreadSampler(culprits);
        calls = new BlockedCalls(sampler, culprits, allowances);
        reporter = new StallReporter(timing);
        groups.add(new ParallelLoops());
    }

    /** Runs {@code action} while no watchdog in this JVM wakes a loop. Calls must not overlap. */
    public static void withoutHeartbeats(Runnable action) {
        LoopMonitor.suspended = true;
        try {
            action.run();
        } finally {
            LoopMonitor.suspended = false;
        }
    }

    public boolean isEnabled() {
        return enabled;
    }

    /** For a group that is already known this is one set lookup, so a loop may call it for each connection. */
    public void watch(LoopGroup group) {
        if (enabled && !groups.contains(group) && groups.size() < MAX_LOOP_GROUPS) {
            groups.add(group);
        }
    }

    public void addListener(WatchdogListener listener) {
        reporter.addListener(listener);
    }

    @Override
    public synchronized void start() {
        if (enabled && thread == null) {
            WatchdogThread next = new WatchdogThread(groups, timing, sampler, calls, reporter);
            next.start();
            thread = next;
        }
    }

    /** A stall that is still in progress is not counted. */
    @Override
    public synchronized void stop() {
        WatchdogThread current = thread;
        if (current != null) {
            thread = null;
            current.stop();
            reporter.stopped();
        }
    }

    @Override
    public boolean isRunning() {
        return thread != null;
    }

    /** The age of the group's longest stall in progress, or 0. */
    public long stallAgeNanos(String group) {
        long now = System.nanoTime();
        return stallsInProgress()
                .filter(stall -> stall.group.equals(group))
                .mapToLong(stall -> stall.heartbeat.stallLength(now))
                .max()
                .orElse(0);
    }

    /** The estimated time for which each handler has blocked a loop. One that never has is absent. */
    public Map<String, Long> blockedNanos() {
        return reporter.blockedTime.totals();
    }

    public WatchdogReport report() {
        List<WatchdogReport.Group> watched = monitors()
                .collect(Collectors.groupingBy(monitor -> monitor.group, TreeMap::new, Collectors.counting()))
                .entrySet()
                .stream()
                .map(group -> new WatchdogReport.Group(group.getKey(), group.getValue()))
                .toList();
        List<WatchdogReport.InProgress> inProgress = stallsInProgress()
                .map(Stall::report)
                .sorted(Comparator.comparingLong(WatchdogReport.InProgress::ageMillis)
                        .reversed())
                .toList();
        return new WatchdogReport(
                enabled, NANOSECONDS.toMillis(timing.threshold()), watched, inProgress, reporter.history.worstFirst());
    }

    private Stream<Stall> stallsInProgress() {
        return monitors().map(LoopMonitor::stallInProgress).filter(Objects::nonNull);
    }

    private Stream<LoopMonitor> monitors() {
        WatchdogThread current = thread;
        return current == null ? Stream.empty() : current.monitors().stream();
    }
}
