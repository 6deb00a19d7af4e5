package dev.offload.detection.blockhound;

import dev.offload.detection.blockhound.Dispatcher.Receiver;
import dev.offload.detection.findings.Culprits;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.ApplicationContext;

/** One context's use of BlockHound. It exists in every profile, and loads nothing of BlockHound unless it is on. */
public final class BlockingCallDetector implements AutoCloseable {

    private static final Logger log = LoggerFactory.getLogger(BlockingCallDetector.class);
    private static final String NOT_ACTIVE = "BlockHound is not active. ";

    private final Settings settings;
    private final ApplicationContext context;
    private final Findings findings;
    private final Reporter reporter;

    private volatile @Nullable Active active;
    private volatile String reason = "The application context is closed.";

    private record Active(Installation installation, Receiver receiver) {}

    /**
     * Starts detection if the settings and the context's profiles call for it.
     *
     * @throws IllegalArgumentException if an allowance is invalid
     * @throws IllegalStateException if the settings require detection and it does not work
     */
    public BlockingCallDetector(Settings settings, ApplicationContext context, Culprits culprits) {
        this.settings = settings;
        this.context = context;
        findings = new Findings(culprits);
        reporter = new Reporter(findings);
        List<AllowEntry> allow =
                settings.allow().stream().map(AllowEntry::parse).toList();
        String off = settings.whyOff(context.getEnvironment());
        if (off == null) {
            start(allow, culprits);
        } else if (settings.fail() && settings.enabled() == null) {
            reason = off;
            log.warn("offload.blockhound.mode is fail, but {}{}", NOT_ACTIVE, off);
        } else {
            reason = off;
            log.debug("{}{}", NOT_ACTIVE, off);
        }
    }

    private void start(List<AllowEntry> allow, Culprits culprits) {
        List<AllowEntry> resolved = allow.stream()
                .map(entry -> entry.resolve(context.getClassLoader()))
                .toList();
        try {
            Prerequisites.check();
            Installation installation = Installation.get(context);
            Receiver receiver = new Receiver(new Allowances(resolved, culprits), findings, settings.fail());
            reporter.start();
            installation.dispatcher.add(receiver);
            active = new Active(installation, receiver);
        } catch (UnavailableException e) {
            reason = e.reason();
            if (settings.required()) {
                throw new IllegalStateException(NOT_ACTIVE + reason, e.getCause());
            }
            log.warn("{}{}", NOT_ACTIVE, reason);
            return;
        }
        Report report = report();
        log.info("BlockHound is active in {} mode, and has passed its self-test.", report.mode());
        report.notes().forEach(log::warn);
    }

    public Report report() {
        Active now = active;
        if (now == null) {
            return new Report(false, reason, mode(settings.fail()), List.of(), findings.snapshot());
        }
        Installation installation = now.installation();
        return new Report(
                true, null, mode(installation.dispatcher.anyFails()), installation.notes(context), findings.snapshot());
    }

    private static String mode(boolean fail) {
        return fail ? "fail" : "report";
    }

    /** The listener also hears of the calls that were found before it came. */
    public void subscribe(FindingListener listener) {
        reporter.subscribe(listener);
    }

    /** BlockHound stays installed, but no longer knows this context. */
    @Override
    public void close() {
        Active last = active;
        active = null;
        if (last != null) {
            last.installation().dispatcher.remove(last.receiver());
            reporter.close();
        }
    }
}
