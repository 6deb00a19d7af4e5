package dev.offload.detection.watchdog;

import dev.offload.detection.findings.AsyncLog;
import dev.offload.util.BoundedNames;
import dev.offload.util.Listeners;
import java.util.LinkedHashSet;
import java.util.Set;

/** Passes what the monitors find to the log, the history and the listeners. It is kept across restarts. */
final class StallReporter {

    private static final int MAX_GROUPS = 32;

    final StallHistory history = new StallHistory();

    private final Timing timing;
    private final BoundedNames groupNames = new BoundedNames(MAX_GROUPS);
    private final Set<String> groups = new LinkedHashSet<>();
    private final Listeners<WatchdogListener> listeners = new Listeners<>();
    private volatile StallLog log;
    private boolean firstRound = true;

    StallReporter(Timing timing) {
        this.timing = timing;
        log = new StallLog(timing);
    }

    synchronized void addListener(WatchdogListener listener) {
        groups.forEach(group -> listeners.publishTo(listener, it -> it.watching(group)));
        listeners.add(listener);
    }

    synchronized String groupOf(Thread thread) {
        String name = AsyncLog.printable(thread.getName()).replaceFirst("(?<=.)[-_#. ]?\\d+$", "");
        String group = groupNames.admit(name);
        if (groups.add(group)) {
            listeners.publish(listener -> listener.watching(group));
        }
        return group;
    }

    void lag(String group, long nanos) {
        listeners.publish(listener -> listener.lag(group, nanos));
    }

    void stalling(Stall stall) {
        log.stalling(stall, stall.heartbeat.stallLength(System.nanoTime()));
    }

    void ended(Stall stall, long nanos) {
        log.ended(stall, nanos);
        count(stall.group, stall.classification(), nanos);
    }

    void paused(String group, long nanos) {
        count(group, Classification.PAUSE, nanos);
    }

    void roundDone(int loops) {
        if (firstRound && loops == 0) {
            log.nothingToWatch();
        }
        firstRound = false;
        log.summariseIfDue();
    }

    void failed(Throwable failure) {
        log.failed(failure);
    }

    void stopped() {
        log.close();
        log = new StallLog(timing);
    }

    private void count(String group, Classification classification, long nanos) {
        String culprit = history.add(group, classification, nanos);
        listeners.publish(
                listener -> listener.stallEnded(group, classification.cause().tag(), culprit, nanos));
    }
}
