package dev.offload.detection.blockhound;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs findings and tells the listeners, on a thread of its own: an appender or a meter registry may block. */
final class Reporter {

    private static final Logger log = LoggerFactory.getLogger(Reporter.class);
    private static final long CLOSE_MILLIS = 5_000;

    private final Findings findings;
    private final List<Subscription> subscriptions = new CopyOnWriteArrayList<>();
    private final Thread thread = new Thread(this::run, "offload-blockhound");
    private final Set<Tally> logged = new HashSet<>();
    private volatile boolean closed;

    private record Subscription(FindingListener listener, Map<Tally, Long> told) {}

    Reporter(Findings findings) {
        this.findings = findings;
    }

    void start() {
        thread.setDaemon(true);
        thread.start();
    }

    void subscribe(FindingListener listener) {
        subscriptions.add(new Subscription(listener, new HashMap<>()));
        findings.signal();
    }

    /** Reports what is left first. */
    void close() {
        closed = true;
        findings.signal();
        try {
            thread.join(CLOSE_MILLIS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void run() {
        boolean last;
        do {
            findings.awaitSignal();
            last = closed;
            findings.tallies().forEach(this::report);
        } while (!last);
    }

    private void report(Tally tally) {
        if (tally.warning != null && logged.add(tally)) {
            log.warn(tally.warning);
        }
        long count = tally.count.get();
        for (Subscription subscription : subscriptions) {
            long told = subscription.told().getOrDefault(tally, 0L);
            if (count > told) {
                subscription.told().put(tally, count);
                try {
                    subscription.listener().found(tally.call, tally.culprit, count - told);
                } catch (RuntimeException e) {
                    log.warn("Could not meter {} in {}", tally.call, tally.culprit, e);
                }
            }
        }
    }
}
