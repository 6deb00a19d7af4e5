package dev.offload.detection.blockhound;

import dev.offload.detection.findings.BlockingCall;
import dev.offload.detection.findings.BlockingCall.Frame;
import dev.offload.detection.findings.Receivers;
import dev.offload.util.MethodNames;
import java.lang.StackWalker.Option;
import java.lang.StackWalker.StackFrame;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import reactor.blockhound.BlockingMethod;
import reactor.blockhound.BlockingOperationError;

/** Hands each call that BlockHound intercepts to every live context. It runs on the thread that is about to block. */
final class BlockingCallDispatcher {

    // A method reference has only a hidden frame. Without it, map(Future::get).toList() would be named toList.
    private static final StackWalker WALKER =
            StackWalker.getInstance(Set.of(Option.RETAIN_CLASS_REFERENCE, Option.SHOW_HIDDEN_FRAMES));

    private static final ThreadLocal<Boolean> DISPATCHING = ThreadLocal.withInitial(() -> false);

    final Receivers receivers = new Receivers();

    /** Throws if a context in fail mode does not allow the call, or, with {@code alwaysFail}, in any case. */
    void dispatch(BlockingMethod method, boolean alwaysFail) {
        // The JDK code that runs below may spin or take a lock, which BlockHound would report here again.
        if (DISPATCHING.get()) {
            return;
        }
        DISPATCHING.set(true);
        try {
            BlockingCall call = capture(method);
            boolean fail = receivers.deliver(call);
            if (alwaysFail) {
                throw withStackOf(call, new BlockingOperationError(method));
            }
            if (fail) {
                // Wrapped, because Mono.fromCallable does not catch errors, and its request would hang.
                Error cause = withStackOf(call, new BlockingOperationError(method));
                throw withStackOf(
                        call, new IllegalStateException(call + ", and offload.blockhound.mode is fail", cause));
            }
        } finally {
            DISPATCHING.set(false);
        }
    }

    private static BlockingCall capture(BlockingMethod method) {
        List<Frame> stack = WALKER.walk(
                frames -> frames.dropWhile(frame -> !frame.getClassName().equals(method.getClassName()))
                        .map(BlockingCallDispatcher::describe)
                        .toList());
        String operation = MethodNames.of(method.getClassName(), method.getName());
        return BlockingCall.of(operation, Thread.currentThread().getName(), stack, Instant.now(), null);
    }

    private static Frame describe(StackFrame frame) {
        ClassLoader loader = frame.getDeclaringClass().getClassLoader();
        boolean jdk = loader == null || loader == ClassLoader.getPlatformClassLoader();
        return new Frame(
                frame.toStackTraceElement(), jdk, frame.getDeclaringClass().isHidden());
    }

    private static <T extends Throwable> T withStackOf(BlockingCall call, T failure) {
        failure.setStackTrace(call.frames().toArray(StackTraceElement[]::new));
        return failure;
    }
}
