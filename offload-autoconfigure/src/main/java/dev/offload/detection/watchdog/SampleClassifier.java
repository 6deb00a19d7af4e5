package dev.offload.detection.watchdog;

import static dev.offload.detection.findings.Libraries.isIn;

import java.lang.management.LockInfo;
import java.lang.management.ThreadInfo;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Derives a {@link Cause} from a thread's state and stack at one moment. */
final class SampleClassifier {

    private static final List<String> JDK = List.of("java.", "javax.", "jdk.", "sun.", "com.sun.");
    private static final List<String> NATIVE_IO = List.of("java.io.", "java.net.", "sun.nio.", "java.lang.Process");
    private static final List<String> NETWORK = List.of("java.net.", "sun.nio.ch.Net", "sun.nio.ch.SocketDispatcher");
    private static final List<String> LOCKS =
            List.of("java.util.concurrent.locks.Reentrant", "java.util.concurrent.locks.StampedLock");
    private static final List<String> EXECUTORS = List.of("io.netty.", "java.util.concurrent.ThreadPoolExecutor");
    private static final Set<String> FETCHING_WORK =
            Set.of("epollWait", "keventWait", "ioUringEnter", "select", "takeTask", "getTask");
    private static final List<String> LOADING = List.of(
            "java.lang.ClassLoader",
            "jdk.internal.loader.",
            "java.net.URLClassLoader",
            "org.springframework.boot.loader.net.",
            "org.springframework.boot.loader.launch.LaunchedClassLoader",
            "java.lang.invoke.MethodHandleNatives",
            "java.lang.invoke.InvokerBytecodeGenerator",
            "java.lang.reflect.Proxy$ProxyBuilder",
            "java.util.ServiceLoader");

    private SampleClassifier() {}

    /**
     * {@code CPU} means only that the thread could run; its CPU time shows whether it did. Unless {@code mayBeLoading},
     * time in a class loader is not taken for warm-up.
     */
    static Cause classify(ThreadInfo thread, StackTraceElement[] stack, boolean usedCpu, boolean mayBeLoading) {
        // A loop that waits for work, with a heartbeat in its queue, has been woken but has got no CPU.
        if (stack.length == 0 || isWaitingForWork(stack)) {
            return Cause.PAUSE;
        }
        if (isWarmingUp(stack, mayBeLoading)) {
            return Cause.WARMUP;
        }
        return switch (thread.getThreadState()) {
            case BLOCKED -> Cause.LOCK;
            case WAITING, TIMED_WAITING -> isLock(thread.getLockInfo()) ? Cause.LOCK : Cause.WAIT;
            default -> isInIo(stack, usedCpu) ? Cause.IO : Cause.CPU;
        };
    }

    private static boolean isWarmingUp(StackTraceElement[] stack, boolean mayBeLoading) {
        for (StackTraceElement frame : stack) {
            String method = frame.getMethodName();
            if (method.equals("<clinit>") || (mayBeLoading && (method.equals("forName0") || isIn(frame, LOADING)))) {
                return true;
            }
        }
        return false;
    }

    static boolean isWaitingForWork(StackTraceElement[] stack) {
        for (StackTraceElement frame : stack) {
            if (isIn(frame, EXECUTORS) && FETCHING_WORK.contains(frame.getMethodName())) {
                return stack[0].isNativeMethod();
            }
        }
        return false;
    }

    static boolean isWakingSelector(StackTraceElement[] stack) {
        return Arrays.stream(stack)
                .takeWhile(frame -> isIn(frame, JDK))
                .anyMatch(frame -> frame.getMethodName().equals("wakeup"));
    }

    static boolean isOnNetwork(StackTraceElement[] stack) {
        return isIn(stack[0], NETWORK);
    }

    private static boolean isLock(@Nullable LockInfo lock) {
        return lock != null && LOCKS.stream().anyMatch(lock.getClassName()::startsWith);
    }

    private static boolean isInIo(StackTraceElement[] stack, boolean usedCpu) {
        StackTraceElement top = stack[0];
        if (!top.isNativeMethod()) {
            return false;
        }
        // Netty's system calls do not block, except where it uses the JDK's name lookup.
        if (!top.getClassName().startsWith("java.net.Inet") && isCalledByNetty(stack)) {
            return false;
        }
        return isIn(top, JDK) ? isIn(top, NATIVE_IO) : !usedCpu;
    }

    static boolean isCalledByNetty(StackTraceElement[] stack) {
        for (StackTraceElement frame : stack) {
            if (!isIn(frame, JDK)) {
                return frame.getClassName().startsWith("io.netty.");
            }
        }
        return false;
    }
}
