package dev.offload.detection.watchdog;

import dev.offload.detection.findings.Culprit;
import dev.offload.detection.findings.Culprits;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Reads threads' stacks and CPU time. The management classes are loaded on first use. */
final class ThreadSampler {

    private final Culprits culprits;

    ThreadSampler(Culprits culprits) {
        this.culprits = culprits;
    }

    /** Where the JVM does not measure CPU time, wall time stands in for it. */
    long cpuTime(Thread thread) {
        long nanos = Jvm.THREADS.isThreadCpuTimeSupported() ? Jvm.THREADS.getThreadCpuTime(thread.threadId()) : -1;
        return nanos < 0 ? System.nanoTime() : nanos;
    }

    long loadedClasses() {
        return ManagementFactory.getClassLoadingMXBean().getTotalLoadedClassCount();
    }

    /** Has no stack, so that it stops no thread. Null if the thread has ended. */
    @Nullable
    ThreadInfo state(Thread thread) {
        return Jvm.THREADS.getThreadInfo(thread.threadId());
    }

    /** {@code mayBeLoading} says whether that code may be loading classes for the first time. Null if the thread has ended. */
    @Nullable
    Sample sample(Thread thread, boolean usedCpu, Predicate<Culprit> mayBeLoading) {
        ThreadInfo info = Jvm.THREADS.getThreadInfo(thread.threadId(), Integer.MAX_VALUE);
        if (info == null) {
            return null;
        }
        StackTraceElement[] stack = info.getStackTrace();
        Culprit culprit = culprits.find(stack, culprits.handlerOfRequestOn(thread));
        boolean loading = mayBeLoading.test(culprit);
        Cause cause = SampleClassifier.classify(info, stack, usedCpu, loading);
        Sample.Holder holder = cause == Cause.LOCK ? holder(info, loading) : null;
        return new Sample(holder != null && holder.cause() == Cause.WARMUP ? Cause.WARMUP : cause, culprit, holder);
    }

    /** Null if the lock that {@code waiter} waits for has no single holder. */
    Sample.@Nullable Holder holder(ThreadInfo waiter, boolean mayBeLoading) {
        if (waiter.getLockOwnerId() <= 0) {
            return null;
        }
        ThreadInfo owner = Jvm.THREADS.getThreadInfo(waiter.getLockOwnerId(), Integer.MAX_VALUE);
        StackTraceElement[] stack = owner == null ? new StackTraceElement[0] : owner.getStackTrace();
        Cause cause = owner == null ? Cause.PAUSE : SampleClassifier.classify(owner, stack, true, mayBeLoading);
        return new Sample.Holder(String.valueOf(waiter.getLockOwnerName()), culprits.find(stack, null), cause);
    }

    private static final class Jvm {
        static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
    }
}
