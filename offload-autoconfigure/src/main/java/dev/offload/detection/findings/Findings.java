package dev.offload.detection.findings;

import static dev.offload.util.BoundedNames.OTHER;

import dev.offload.util.BoundedNames;
import dev.offload.util.Listeners;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/**
 * Counts the blocking calls of one application context by handler and call site, and logs the first of each. An event loop may add
 * a call, because the logging and the snapshots' listeners run on the log thread.
 */
public final class Findings {

    /** Below the log's queue capacity, so that no warning and no notification is dropped. */
    static final int LIMIT = 200;

    private static final String LIMIT_REACHED = "There are " + LIMIT + " distinct findings. Further ones are counted as"
            + " '" + OTHER + "' and not logged. Fix or allow some, then restart the application.";

    private final Map<String, Finding> findings = new ConcurrentHashMap<>();
    private final BoundedNames keys = new BoundedNames(LIMIT);
    private final Listeners<Consumer<List<Finding>>> listeners = new Listeners<>();
    private final Listeners<Consumer<DetectedCall>> callListeners = new Listeners<>();
    private final AtomicBoolean notificationQueued = new AtomicBoolean();
    private final Culprits culprits;
    private final AsyncLog log;

    public Findings(Culprits culprits, AsyncLog log) {
        this.culprits = culprits;
        this.log = log;
    }

    /** Counts the call, and logs it if it is the first at its site and {@code mayLog}. Returns whether it did log. */
    public boolean add(BlockingCall call, boolean mayLog) {
        Culprit culprit = culprits.find(call.frames());
        StackTraceElement site = site(call, culprit);
        String key = keys.admit(
                call.name() + " " + culprit.handler() + " " + AllowEntry.of(site) + ":" + site.getLineNumber());
        boolean overLimit = key.equals(OTHER);
        Finding counted = findings.compute(key, (k, known) -> {
            if (known != null) {
                return known.plusOne();
            }
            return overLimit
                    ? new Finding(OTHER, OTHER, OTHER, OTHER, 1, List.of())
                    : new Finding(
                            call.name(), culprit.handler(), culprit.name(), culprit.location(), 1, culprit.stack());
        });
        boolean logs = counted.count() == 1 && (overLimit || mayLog);
        if (logs) {
            log.submit(logger -> logger.warn(overLimit ? LIMIT_REACHED : warning(call, culprit)));
        }
        notifyListeners();
        return logs && !overLimit;
    }

    /**
     * Gives the call to the call listeners. Work outside a handler may be any context's, so it is left out if {@code
     * allowedElsewhere}.
     */
    void publish(BlockingCall call, boolean allowedElsewhere) {
        boolean lockWait = call.lockTaker().isPresent();
        // A wait of unknown length may be a brief one, which happens in one run and not in the next.
        if (lockWait && call.duration() == null) {
            return;
        }
        callListeners.publish(listener -> {
            Culprit culprit = culprits.find(call.frames());
            if (!allowedElsewhere || culprit.servedHandler() != null) {
                listener.accept(new DetectedCall(
                        call.name(),
                        call.thread(),
                        culprit,
                        call.time(),
                        call.duration(),
                        lockWait,
                        isByApplication(call, culprit),
                        warning(call, culprit)));
            }
        });
    }

    /** A method reference leaves no frame that names a method, nor does a JDK stream that an operator reads. */
    private boolean isByApplication(BlockingCall call, Culprit culprit) {
        Handler handler = culprit.servedHandler();
        List<StackTraceElement> references = call.references().stream()
                .map(type -> new StackTraceElement(type, "", null, -1))
                .toList();
        return culprit.isKnown()
                || call.name().endsWith("#" + JdbcConnections.METHOD)
                || culprits.find(references).isKnown()
                || (handler != null
                        && !handler.library()
                        && call.caller().getClassName().startsWith("reactor.core."));
    }

    /** The listener gets each call on the thread that delivers it, except for lock waits of unknown length. */
    public void addCallListener(Consumer<DetectedCall> listener) {
        callListeners.add(listener);
    }

    /** The most frequent first. */
    public List<Finding> snapshot() {
        return findings.values().stream()
                .sorted(Comparator.comparingLong(Finding::count).reversed())
                .toList();
    }

    /** The listener gets a {@link #snapshot()} on the log thread: after changes, and at once if there are findings. */
    public void addListener(Consumer<List<Finding>> listener) {
        listeners.add(listener);
        if (!findings.isEmpty()) {
            notifyListeners();
        }
    }

    private void notifyListeners() {
        if (notificationQueued.compareAndSet(false, true)) {
            log.submit(logger -> {
                notificationQueued.set(false);
                List<Finding> snapshot = snapshot();
                listeners.publish(listener -> listener.accept(snapshot));
            });
        }
    }

    private static StackTraceElement site(BlockingCall call, Culprit culprit) {
        return culprit.frame().orElseGet(call::caller);
    }

    private static String warning(BlockingCall call, Culprit culprit) {
        // An entry for a library's method would allow the calls of every handler.
        Object entry = culprit.isKnown() || culprit.servedHandler() == null || culprit.isInSharedInfrastructure()
                ? AllowEntry.of(site(call, culprit))
                : culprit.handler();
        return call + " in " + culprit + culprit.serving() + ".\nAll other work on this thread waits for it. "
                + Advice.forCulprit(culprit)
                + " If it is harmless, add " + entry + " to offload.blockhound.allow."
                + culprit.stackText();
    }
}
