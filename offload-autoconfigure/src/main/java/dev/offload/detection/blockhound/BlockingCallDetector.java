package dev.offload.detection.blockhound;

import dev.offload.detection.blockhound.BlockingCallDispatcher.Receiver;
import dev.offload.detection.findings.Allowances;
import dev.offload.detection.findings.AsyncLog;
import dev.offload.detection.findings.Culprits;
import dev.offload.detection.findings.Findings;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.ApplicationContext;

/** One context's use of BlockHound. It exists in every profile, and loads nothing of BlockHound unless it is on. */
public final class BlockingCallDetector implements AutoCloseable {

    private static final Logger log = LoggerFactory.getLogger(BlockingCallDetector.class);
    private static final String NOT_ACTIVE = "BlockHound is not active. ";

    private final BlockHoundSettings settings;
    private final AsyncLog findingsLog = new AsyncLog(log, "offload-blockhound");
    private final Findings findings;

    private volatile @Nullable Active active;
    private volatile String reason = "The application context is closed.";

    private record Active(Installation installation, Receiver receiver, Optional<String> integrationsNote) {}

    /**
     * Starts detection if the settings and the context's profiles call for it.
     *
     * @throws IllegalArgumentException if an allowance is invalid
     * @throws IllegalStateException if the settings require detection and it does not work
     */
    public BlockingCallDetector(BlockHoundSettings settings, ApplicationContext context, Culprits culprits) {
        this.settings = settings;
        findings = new Findings(culprits, findingsLog);
        Allowances allowances = Allowances.parse(settings.allow(), culprits);
        String off = settings.whyOff(context.getEnvironment());
        if (off == null) {
            start(new Receiver(allowances.resolve(context.getClassLoader()), findings, settings.fail()), context);
        } else if (settings.fail() && settings.enabled() == null) {
            reason = off;
            log.warn("offload.blockhound.mode is fail, but {}{}", NOT_ACTIVE, off);
        } else {
            reason = off;
            log.debug("{}{}", NOT_ACTIVE, off);
        }
    }

    private void start(Receiver receiver, ApplicationContext context) {
        try {
            Prerequisites.check();
            Installation installation = Installation.get(context);
            installation.dispatcher.add(receiver);
            active = new Active(installation, receiver, installation.compareIntegrations(context));
        } catch (UnavailableException e) {
            reason = e.reason();
            if (settings.required()) {
                throw new IllegalStateException(NOT_ACTIVE + reason, e.getCause());
            }
            log.warn("{}{}", NOT_ACTIVE, reason);
            return;
        }
        BlockHoundReport report = report();
        log.info("BlockHound is active in {} mode, and has passed its self-test.", report.mode());
        report.notes().forEach(log::warn);
    }

    public Findings findings() {
        return findings;
    }

    public BlockHoundReport report() {
        Active current = active;
        if (current == null) {
            return new BlockHoundReport(false, reason, mode(settings.fail()), List.of(), findings.snapshot());
        }
        Installation installation = current.installation();
        List<String> notes = Stream.concat(installation.notes(), current.integrationsNote().stream())
                .toList();
        return new BlockHoundReport(true, null, mode(installation.dispatcher.anyFails()), notes, findings.snapshot());
    }

    private static String mode(boolean fail) {
        return fail ? "fail" : "report";
    }

    /** BlockHound stays installed, but no longer knows this context. */
    @Override
    public void close() {
        Active last = active;
        active = null;
        if (last != null) {
            last.installation().dispatcher.remove(last.receiver());
        }
        findingsLog.close();
    }
}
