package dev.offload.detection.watchdog;

import dev.offload.util.BoundedNames;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.function.Consumer;

/** Passes what the monitors find to the log, the history and the listeners. It outlasts a stop and a start. */
final class Findings {

    private static final int MAX_GROUPS = 32;

    final StallHistory history = new StallHistory();

    private final Timing timing;
    private final BoundedNames groupNames = new BoundedNames(MAX_GROUPS);
    private final Set<String> groups = new CopyOnWriteArraySet<>();
    private final Set<WatchdogListener> listeners = new CopyOnWriteArraySet<>();
    private volatile StallLog log;
    private boolean firstRound = true;

    Findings(Timing timing) {
        this.timing = timing;
        log = new StallLog(timing);
    }

    synchronized void addListener(WatchdogListener listener) {
        groups.forEach(group -> tell(listener, it -> it.watching(group)));
        listeners.add(listener);
    }

    synchronized String groupOf(Thread thread) {
        String name = StallMessages.printable(thread.getName()).replaceFirst("(?<=.)[-_#. ]?\\d+$", "");
        String group = groupNames.admit(name);
        if (groups.add(group)) {
            tell(listener -> listener.watching(group));
        }
        return group;
    }

    void lag(String group, long nanos) {
        tell(listener -> listener.lag(group, nanos));
    }

    void stalling(Stall stall) {
        log.stalling(stall, stall.heartbeat.stallLength(System.nanoTime()));
    }

    void ended(Stall stall, long nanos) {
        log.ended(stall, nanos);
        count(stall.group, stall.verdict(), nanos);
    }

    void paused(String group, long nanos) {
        count(group, Verdict.PAUSE, nanos);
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

    private void count(String group, Verdict verdict, long nanos) {
        String culprit = history.add(group, verdict, nanos);
        tell(listener -> listener.stallEnded(group, verdict.cause().tag(), culprit, nanos));
    }

    private void tell(Consumer<WatchdogListener> news) {
        listeners.forEach(listener -> tell(listener, news));
    }

    private void tell(WatchdogListener listener, Consumer<WatchdogListener> news) {
        try {
            news.accept(listener);
        } catch (RuntimeException | Error e) {
            failed(e);
        }
    }
}
