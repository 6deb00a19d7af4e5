package dev.offload.detection.watchdog;

import dev.offload.detection.findings.AsyncLog;
import dev.offload.util.BoundedNames;
import dev.offload.util.Listeners;
import java.util.LinkedHashSet;
import java.util.Set;

/** Passes what the monitors find to the log, the history and the listeners. It is kept across restarts. */
final class StallReporter implements BlockedTime.Listener {

    private static final int MAX_GROUPS = 32;
    private static final int MAX_HANDLERS = 200;

    final StallHistory history = new StallHistory();
    final Warmups warmups = new Warmups();
    final BlockedTime blockedTime;

    private final Timing timing;
    private final BoundedNames groupNames = new BoundedNames(MAX_GROUPS);
    private final BoundedNames handlerNames = new BoundedNames(MAX_HANDLERS);
    private final Set<String> groups = new LinkedHashSet<>();
    private final Listeners<WatchdogListener> listeners = new Listeners<>();
    private volatile StallLog log;
    private boolean firstRound = true;

    StallReporter(Timing timing) {
        this.timing = timing;
        log = new StallLog(timing);
        blockedTime = new BlockedTime(timing.threshold(), System::nanoTime, this);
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
        Classification classification = stall.classification();
        Sample sample = classification.sample();
        if (sample != null && classification.warn()) {
            blockedTime.stalling(sample);
        }
    }

    void ended(Stall stall, long nanos) {
        log.ended(stall, nanos);
        Classification classification = stall.classification();
        Sample sample = classification.sample();
        if (sample != null) {
            if (classification.warn()) {
                long share = Math.round(nanos * stall.shareOf(sample));
                blockedTime.stalled(stall.group, sample, classification.cause(), stall.heartbeat.sentAt, share);
            } else if (classification.cause() == Cause.WARMUP) {
                warmups.add(sample.culprit());
            }
        }
        count(stall.group, classification, nanos);
    }

    @Override
    public void charged(String group, Cause cause, String handler, long nanos) {
        String tag = handlerNames.admit(handler);
        listeners.publish(listener -> listener.blocked(group, cause.tag(), tag, nanos));
    }

    @Override
    public void blocksRepeatedly(Thread thread, Sample sample) {
        log.blocksRepeatedly(thread, sample);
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
