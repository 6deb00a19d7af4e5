package dev.offload.detection.reactor;

import static dev.offload.util.BoundedNames.OTHER;

import dev.offload.detection.findings.Advice;
import dev.offload.detection.findings.AsyncLog;
import dev.offload.detection.findings.Culprit;
import dev.offload.detection.findings.Culprits;
import dev.offload.detection.findings.Libraries;
import dev.offload.util.BoundedNames;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import reactor.core.Exceptions;

/**
 * Logs one warning for each place where Reactor refuses {@code block()} or one of its kin. Such a call fails at once,
 * so no other detector sees it.
 */
public final class BlockErrorDetector implements AutoCloseable {

    static final int MAX_PLACES = 200;

    private static final String LOGGER = "dev.offload.watchdog.BlockError";
    private static final int MAX_CAUSES = 16;

    private static final String LIMIT_REACHED =
            "Reactor has refused to block in " + MAX_PLACES + " places. Further ones get no warning.";

    private final Culprits culprits;
    private final AsyncLog log = new AsyncLog(LoggerFactory.getLogger(LOGGER), "offload-block-error-log");
    private final BoundedNames places = new BoundedNames(MAX_PLACES);
    private final Set<String> warned = ConcurrentHashMap.newKeySet();
    private final Consumer<Throwable> listener = this::inspect;

    public BlockErrorDetector(Culprits culprits) {
        this.culprits = culprits;
    }

    /** Sees the errors of the whole JVM from now until it is closed, except while a later instance does. */
    public void install() {
        OperatorErrorHook.add(listener);
    }

    @Override
    public void close() {
        OperatorErrorHook.remove(listener);
        log.close();
    }

    private void inspect(Throwable error) {
        Throwable refusal = findRefusal(error);
        if (refusal == null) {
            return;
        }
        StackTraceElement[] stack = originalStack(refusal);
        Culprit culprit = culprits.find(stack);
        // The caller tells places in library code apart, which all have the same culprit.
        String caller = Arrays.stream(stack)
                .dropWhile(BlockErrorDetector::isReactors)
                .findFirst()
                .map(String::valueOf)
                .orElse("");
        String place = places.admit(culprit.handler() + " " + culprit + " " + caller);
        if (warned.add(place)) {
            log.submit(logger -> logger.warn(place.equals(OTHER) ? LIMIT_REACHED : warning(refusal, culprit)));
        }
    }

    private static @Nullable Throwable findRefusal(Throwable error) {
        Throwable cause = error;
        for (int i = 0; cause != null && i < MAX_CAUSES; i++) {
            if (isRefusal(cause)) {
                return cause;
            }
            cause = cause.getCause();
        }
        return null;
    }

    /** The stack rules out an exception that only quotes the message, such as another service's response. */
    private static boolean isRefusal(Throwable error) {
        if (error.getClass() != IllegalStateException.class || !Libraries.isRefusalToBlock(error.getMessage())) {
            return false;
        }
        StackTraceElement[] stack = error.getStackTrace();
        return stack.length > 0 && isReactors(stack[0]);
    }

    /** A checkpoint, which WebFlux has for each handler and filter, moves an error's stack to its traceback. */
    private static StackTraceElement[] originalStack(Throwable error) {
        return Arrays.stream(error.getSuppressed())
                .filter(Exceptions::isTraceback)
                .map(Throwable::getStackTrace)
                .filter(stack -> stack.length > 0)
                .findFirst()
                .orElseGet(error::getStackTrace);
    }

    private static boolean isReactors(StackTraceElement frame) {
        return frame.getClassName().startsWith("reactor.core.");
    }

    private static String warning(Throwable refusal, Culprit culprit) {
        return "Reactor refused to block in " + culprit + culprit.serving() + ": "
                + AsyncLog.printable(String.valueOf(refusal.getMessage()))
                + ".\nContinue in map or flatMap instead of waiting, or move the wait off this thread. "
                + Advice.forCulprit(culprit) + culprit.stackText();
    }
}
