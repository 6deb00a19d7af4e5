package dev.offload.detection.blockhound;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import reactor.blockhound.BlockingMethod;
import reactor.blockhound.BlockingOperationError;

/** Hands each blocking call to every live context. It runs on the thread that is about to block. */
final class Dispatcher {

    private static final ThreadLocal<Boolean> BUSY = ThreadLocal.withInitial(() -> false);

    private final List<Receiver> receivers = new CopyOnWriteArrayList<>();

    /** One context's share. */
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

    /** {@code theirs} is the callback that BlockHound would call without us. It may throw, so it comes second. */
    void dispatch(Object[] method, Consumer<Object[]> theirs) {
        // BlockHound would report a spin in the JDK code that we call here, and so on without end.
        if (BUSY.get()) {
            return;
        }
        BUSY.set(true);
        RuntimeException failure;
        try {
            BlockingCall call = BlockingCall.current();
            failure = deliver(call) ? failure(method, call) : null;
        } finally {
            BUSY.set(false);
        }
        theirs.accept(method);
        if (failure != null) {
            throw failure;
        }
    }

    /** Returns whether the call must fail. */
    private boolean deliver(BlockingCall call) {
        boolean fail = false;
        boolean logged = false;
        for (Receiver receiver : receivers) {
            if (!receiver.allowances().cover(call)) {
                // The contexts share one log.
                logged |= receiver.findings().add(call, !logged);
                fail |= receiver.fail();
            }
        }
        return fail;
    }

    /** Not BlockHound's error itself: Mono.fromCallable catches only exceptions, and its request would hang. */
    private static RuntimeException failure(Object[] method, BlockingCall call) {
        Error cause = new BlockingOperationError(
                new BlockingMethod((String) method[0], (String) method[1], (Integer) method[2]));
        RuntimeException failure = new IllegalStateException(call + ", and offload.blockhound.mode is fail", cause);
        StackTraceElement[] stack = call.frames().toArray(StackTraceElement[]::new);
        cause.setStackTrace(stack);
        failure.setStackTrace(stack);
        return failure;
    }
}
