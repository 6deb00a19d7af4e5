package dev.offload.offloading.scheduler;

import dev.offload.util.MethodNames;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Tells from a thread's stack what it is waiting for. */
public final class ThreadWaits {
    private static final Pattern QUEUE_WAIT =
            Pattern.compile("java\\.util\\.concurrent\\.\\w+(Queue|Deque)#(take|poll|put|offer|transfer)\\w*");
    private static final Pattern LOCK = Pattern.compile("java\\.util\\.concurrent\\.locks\\..*#lock\\w*");
    private static final Pattern RESULT_WAIT = Pattern.compile(
            "java\\.util\\.concurrent\\.(CompletableFuture|FutureTask)#(join|get)|reactor\\.core\\.publisher\\.(Mono|Flux)#block\\w*");

    private ThreadWaits() {}

    static boolean isParked(@Nullable Thread thread) {
        return thread != null && LockSupport.getBlocker(thread) != null;
    }

    /** In a {@code BlockingQueue}'s wait for an element or for room, which an interrupt ends without doing harm. */
    public static boolean isInQueue(@Nullable Thread thread) {
        List<String> calls = parkedIn(thread, "java.", "jdk.");
        // One that waits for the queue's lock may keep the interrupt for its next I/O.
        return calls.stream().anyMatch(QUEUE_WAIT.asMatchPredicate())
                && calls.stream().noneMatch(LOCK.asMatchPredicate());
    }

    /** In {@code block()} or a future's {@code join}, for a result that a queued call may be about to compute. */
    static boolean isAwaitingResult(@Nullable Thread thread) {
        return parkedIn(thread, "java.", "jdk.", "reactor.").stream().anyMatch(RESULT_WAIT.asMatchPredicate());
    }

    private static List<String> parkedIn(@Nullable Thread thread, String... packages) {
        if (thread == null || !isParked(thread)) {
            return List.of();
        }
        return Arrays.stream(thread.getStackTrace())
                .takeWhile(frame -> Arrays.stream(packages).anyMatch(frame.getClassName()::startsWith))
                .map(frame -> frame.getClassName() + "#" + frame.getMethodName())
                .toList();
    }

    /** The innermost methods outside the JDK, as in {@code ConcurrentBag#borrow < HikariPool#getConnection}. */
    static String position(Thread thread) {
        return Arrays.stream(thread.getStackTrace())
                .filter(frame -> !frame.getClassName().matches("(java|jdk|sun)\\..*"))
                .map(frame -> MethodNames.of(frame.getClassName(), frame.getMethodName()))
                .distinct()
                .limit(4)
                .collect(Collectors.joining(" < "));
    }
}
