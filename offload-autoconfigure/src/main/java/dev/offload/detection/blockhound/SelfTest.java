package dev.offload.detection.blockhound;

import dev.offload.detection.findings.Allowances;
import dev.offload.detection.findings.AsyncLog;
import dev.offload.detection.findings.Culprits;
import dev.offload.detection.findings.Findings;
import dev.offload.detection.findings.Receivers.Receiver;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.slf4j.helpers.NOPLogger;
import reactor.core.scheduler.NonBlocking;

/**
 * A non-blocking thread that sleeps once, to prove that calls reach Offload's callback. The call takes the whole path
 * of a finding in fail mode, with a dispatcher of its own. That loads the path's classes, which must not happen later,
 * in the middle of an intercepted read from the same jar.
 */
final class SelfTest extends Thread implements NonBlocking {

    private static final String NAME = "offload-blockhound-self-test";

    final BlockingCallDispatcher dispatcher = new BlockingCallDispatcher();

    private final CompletableFuture<Void> ended = new CompletableFuture<>();

    private SelfTest() {
        super(NAME);
    }

    static boolean passes() {
        try (AsyncLog log = new AsyncLog(NOPLogger.NOP_LOGGER, NAME)) {
            Culprits culprits = new Culprits(List.of());
            Findings findings = new Findings(culprits, log);
            findings.addCallListener(call -> {});
            SelfTest test = new SelfTest();
            test.dispatcher.receivers.add(new Receiver(Allowances.parse(List.of(), culprits), findings, true));
            test.start();
            test.ended.join();
            return !findings.snapshot().isEmpty();
        }
    }

    @Override
    public void run() {
        try {
            Thread.sleep(1);
        } catch (Throwable expected) {
            // Thrown by the dispatcher, or by a callback that has replaced it. The findings show which.
        } finally {
            ended.complete(null);
        }
    }
}
