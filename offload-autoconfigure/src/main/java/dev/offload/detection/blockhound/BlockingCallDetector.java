package dev.offload.detection.blockhound;

import dev.offload.detection.findings.Allowances;
import dev.offload.detection.findings.AsyncLog;
import dev.offload.detection.findings.Culprits;
import dev.offload.detection.findings.DetectedCall;
import dev.offload.detection.findings.Findings;
import dev.offload.detection.findings.Receivers.Receiver;
import dev.offload.detection.findings.Source;
import dev.offload.detection.jfr.FlightRecorderSource;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;
import org.springframework.context.ApplicationContext;

/**
 * Finds one context's blocking calls, with BlockHound where it can run and with Flight Recorder elsewhere. It exists in
 * every profile, and loads nothing of either unless it is on.
 */
public final class BlockingCallDetector implements AutoCloseable {

    private static final Logger log = LoggerFactory.getLogger(BlockingCallDetector.class);
    private static final String NOT_ACTIVE = "BlockHound is not active. ";

    private final BlockHoundSettings settings;
    private final ApplicationContext context;
    private final Allowances allowances;
    private final AsyncLog findingsLog = new AsyncLog(log, "offload-blockhound");
    private final Findings findings;

    private volatile @Nullable Source source;
    private volatile String reason = "The application context is closed.";

    // Guarded by this.
    private boolean closed;

    /**
     * Starts detection if the settings and the context's profiles call for it.
     *
     * @throws IllegalArgumentException if an allowance is invalid
     * @throws IllegalStateException if the settings require a detector that does not work
     */
    public BlockingCallDetector(BlockHoundSettings settings, ApplicationContext context, Culprits culprits) {
        this.settings = settings;
        this.context = context;
        findings = new Findings(culprits, findingsLog);
        allowances = Allowances.parse(settings.allow(), culprits);
        String off = settings.whyOff(context.getEnvironment());
        if (off == null) {
            start(newReceiver());
        } else if (settings.fail() && settings.enabled() == null) {
            reason = off;
            log.warn("offload.blockhound.mode is fail, but {}{}", NOT_ACTIVE, off);
        } else {
            reason = off;
            log.debug("{}{}", NOT_ACTIVE, off);
        }
    }

    private Receiver newReceiver() {
        return new Receiver(allowances.resolve(context.getClassLoader()), findings, settings.fail());
    }

    private void start(Receiver receiver) {
        // Most JVMs lack the flag. Only in one that has it does somebody expect BlockHound.
        Level ifUnavailable = Level.INFO;
        try {
            Prerequisites.check();
            ifUnavailable = Level.WARN;
            source = new BlockHoundSource(receiver, context);
            log.info("BlockHound is active in {} mode, and has passed its self-test.", report().mode());
        } catch (UnavailableException e) {
            reason = e.reason();
            if (settings.fail()) {
                throw new IllegalStateException(
                        "offload.blockhound.mode is fail, but " + NOT_ACTIVE + reason, e.getCause());
            }
            fallBack(receiver, ifUnavailable);
        }
        report().notes().forEach(log::warn);
    }

    private void fallBack(Receiver receiver, Level level) {
        try {
            source = FlightRecorderSource.open(receiver);
            log.atLevel(level).log("Flight Recorder reports blocking calls, as {}{}", NOT_ACTIVE, reason);
        } catch (IllegalStateException e) {
            reason = reason + "\n" + e.getMessage();
            if (settings.required()) {
                throw new IllegalStateException(NOT_ACTIVE + reason, e);
            }
            log.warn("Blocking calls are not reported. {}{}", NOT_ACTIVE, reason);
        }
    }

    /**
     * Gives {@code listener} every blocking call from now on that no allowance covers. If no detector runs, this starts
     * Flight Recorder, whatever the profile, {@code enabled} and {@code mode} say.
     *
     * <p>The listener never gets logging, class loading, or a lock wait that is not known to have taken 10 ms. It must
     * not block or take a lock that parks, as BlockHound calls it on the thread that is about to block.
     *
     * @throws IllegalArgumentException if an allowance is invalid
     * @throws IllegalStateException if no detector can run
     */
    public synchronized void addListener(Consumer<DetectedCall> listener) {
        if (source == null && !closed) {
            source = FlightRecorderSource.open(newReceiver());
            report().notes().forEach(log::warn);
        }
        findings.addCallListener(listener);
    }

    /**
     * Returns once every call that has ended so far is among the findings and has reached the listeners. Flight Recorder
     * knows nothing of a call that is still blocking.
     *
     * @throws IllegalStateException if the recording cannot be read
     */
    public void flush() {
        Source current = source;
        if (current != null) {
            current.flush();
        }
    }

    public Findings findings() {
        return findings;
    }

    public BlockHoundReport report() {
        Source current = source;
        if (current == null) {
            return new BlockHoundReport(null, false, reason, mode(settings.fail()), List.of(), findings.snapshot());
        }
        boolean blockHound = current instanceof BlockHoundSource;
        return new BlockHoundReport(
                blockHound ? "blockhound" : "flight-recorder",
                blockHound,
                blockHound ? null : reason,
                mode(current.fails()),
                current.notes(),
                findings.snapshot());
    }

    private static String mode(boolean fail) {
        return fail ? "fail" : "report";
    }

    /** Delivers and logs the calls that are outstanding. */
    @Override
    public synchronized void close() {
        Source last = source;
        source = null;
        closed = true;
        if (last != null) {
            last.close();
        }
        findingsLog.close();
    }
}
