package dev.offload.detection.blockhound;

import static dev.offload.util.BoundedNames.OTHER;

import dev.offload.detection.findings.Culprit;
import dev.offload.detection.findings.Culprits;
import dev.offload.util.BoundedNames;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;

/** One context's findings. Adding one does no I/O and waits for no other work, so an event loop may do it. */
final class Findings {

    static final int LIMIT = 200;

    private static final String FULL = "BlockHound has " + LIMIT + " distinct findings. Further ones are counted as '"
            + OTHER + "' and not logged. Fix or allow some, then restart the application.";

    private final Map<String, Tally> tallies = new ConcurrentHashMap<>();
    private final BoundedNames keys = new BoundedNames(LIMIT);
    private final Semaphore changes = new Semaphore(0);
    private final Culprits culprits;

    Findings(Culprits culprits) {
        this.culprits = culprits;
    }

    /** Returns whether the finding is new here and was given a warning, which needs {@code mayLog}. */
    boolean add(BlockingCall call, boolean mayLog) {
        Culprit culprit = culprits.find(call.frames().toArray(StackTraceElement[]::new));
        StackTraceElement site = call.frames().stream()
                .filter(frame -> BlockingCall.nameOf(frame).equals(culprit.name()))
                .findFirst()
                .orElseGet(call::caller);
        String key = keys.admit(call.name() + " " + AllowEntry.of(site) + ":" + site.getLineNumber());
        Tally tally = tallies.get(key);
        boolean warned = false;
        if (tally == null) {
            boolean full = key.equals(OTHER);
            Tally fresh = full
                    ? new Tally(OTHER, OTHER, OTHER, List.of(), FULL)
                    : new Tally(
                            call.name(),
                            culprit.name(),
                            culprit.location(),
                            culprit.stack(),
                            mayLog ? warning(call, culprit, site) : null);
            tally = tallies.computeIfAbsent(key, absent -> fresh);
            warned = mayLog && !full;
        }
        tally.count.incrementAndGet();
        signal();
        return warned;
    }

    private static String warning(BlockingCall call, Culprit culprit, StackTraceElement site) {
        return call + " in " + culprit + ".\n"
                + "All other work on this thread waits for it. Annotate the handler with @Blocking, or wrap the call"
                + " in Offload.call. If it is harmless, add " + AllowEntry.of(site) + " to offload.blockhound.allow."
                + culprit.stackText();
    }

    Collection<Tally> tallies() {
        return tallies.values();
    }

    List<Finding> snapshot() {
        return tallies().stream()
                .map(Tally::snapshot)
                .sorted(Comparator.comparingLong(Finding::count).reversed())
                .toList();
    }

    /** Ends the current or the next {@link #awaitSignal()}. */
    void signal() {
        if (changes.availablePermits() == 0) {
            changes.release();
        }
    }

    void awaitSignal() {
        changes.acquireUninterruptibly();
    }
}
