package dev.offload.detection.blockhound;

import dev.offload.detection.blockhound.Dispatcher.Receiver;
import dev.offload.detection.findings.Culprits;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import reactor.blockhound.BlockingOperationError;
import reactor.core.scheduler.NonBlocking;

/**
 * A thread of the kind that Reactor's loops are, which sleeps once and expects to fail for it. Its call takes the path
 * of a real finding, to a receiver of its own. That also loads the path's classes, which must not happen later in the
 * middle of an intercepted read from the same jar.
 */
final class SelfTest extends Thread implements NonBlocking {

    private final Dispatcher dispatcher = new Dispatcher();
    private final CompletableFuture<Boolean> detected = new CompletableFuture<>();

    private SelfTest() {
        super("offload-blockhound-self-test");
        Culprits culprits = new Culprits(List.of());
        dispatcher.add(new Receiver(new Allowances(List.of(), culprits), new Findings(culprits), true));
    }

    static boolean passes() {
        SelfTest test = new SelfTest();
        test.start();
        return test.detected.join();
    }

    void receive(Object[] call) {
        dispatcher.dispatch(call, theirs -> {});
    }

    @Override
    public void run() {
        try {
            Thread.sleep(1);
        } catch (IllegalStateException e) {
            detected.complete(e.getCause() instanceof BlockingOperationError);
        } catch (InterruptedException e) {
            interrupt();
        } finally {
            detected.complete(false);
        }
    }
}
