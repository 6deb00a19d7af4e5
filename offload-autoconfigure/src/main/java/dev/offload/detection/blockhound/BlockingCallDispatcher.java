package dev.offload.detection.blockhound;

import dev.offload.detection.findings.Allowances;
import dev.offload.detection.findings.BlockingCall;
import dev.offload.detection.findings.Findings;
import java.lang.StackWalker.Option;
import java.lang.StackWalker.StackFrame;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import reactor.blockhound.BlockingMethod;
import reactor.blockhound.BlockingOperationError;

/** Hands each call that BlockHound intercepts to every live context. It runs on the thread that is about to block. */
final class BlockingCallDispatcher {

    // A method reference has only a hidden frame. Without it, map(Future::get).toList() would be named toList.
    private static final StackWalker WALKER =
            StackWalker.getInstance(Set.of(Option.RETAIN_CLASS_REFERENCE, Option.SHOW_HIDDEN_FRAMES));

    private static final ThreadLocal<Boolean> DISPATCHING = ThreadLocal.withInitial(() -> false);

    private final List<Receiver> receivers = new CopyOnWriteArrayList<>();

    /** What one context accepts, where it counts the rest, and whether the rest must throw. */
    record Receiver(Allowances allowances, Findings findings, boolean fail) {}

    void add(Receiver receiver) {
        receivers.add(receiver);
    }

    void remove(Receiver receiver) {
        receivers.remove(receiver);
    }

    boolean anyFails() {
        return receivers.stream().anyMatch(Receiver::fail);
    }

    /** Throws if a context in fail mode does not allow the call, or, with {@code alwaysFail}, in any case. */
    void dispatch(BlockingMethod method, boolean alwaysFail) {
        // The JDK code that runs below may spin or take a lock, which BlockHound would report here again.
        if (DISPATCHING.get()) {
            return;
        }
        DISPATCHING.set(true);
        try {
            BlockingCall call = capture(method);
            boolean fail = deliver(call);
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

    /** Returns whether a context wants the call to fail. */
    private boolean deliver(BlockingCall call) {
        boolean fail = false;
        boolean logged = false;
        for (Receiver receiver : receivers) {
            if (!receiver.allowances().allows(call)) {
                // The contexts write to the same log, so only one of them reports a call.
                logged |= receiver.findings().add(call, !logged);
                fail |= receiver.fail();
            }
        }
        return fail;
    }

    private static BlockingCall capture(BlockingMethod method) {
        List<StackFrame> stack = WALKER.walk(
                frames -> frames.dropWhile(frame -> !frame.getClassName().equals(method.getClassName()))
                        .toList());
        long jdkFrames = stack.stream().allMatch(BlockingCallDispatcher::isJdk)
                ? 0
                : stack.stream()
                        .takeWhile(BlockingCallDispatcher::isJdk)
                        .filter(BlockingCallDispatcher::isVisible)
                        .count();
        List<StackTraceElement> frames = stack.stream()
                .filter(BlockingCallDispatcher::isVisible)
                .map(StackFrame::toStackTraceElement)
                .toList();
        return new BlockingCall(Thread.currentThread().getName(), frames, (int) Math.max(0, jdkFrames - 1));
    }

    private static boolean isJdk(StackFrame frame) {
        ClassLoader loader = frame.getDeclaringClass().getClassLoader();
        return loader == null || loader == ClassLoader.getPlatformClassLoader();
    }

    private static boolean isVisible(StackFrame frame) {
        return !frame.getDeclaringClass().isHidden();
    }

    private static <T extends Throwable> T withStackOf(BlockingCall call, T failure) {
        failure.setStackTrace(call.frames().toArray(StackTraceElement[]::new));
        return failure;
    }
}
