package dev.offload.detection.watchdog;

import dev.offload.detection.findings.Culprits;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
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

    /** Null if the thread has ended. */
    @Nullable
    Sample sample(Thread thread, boolean usedCpu) {
        ThreadInfo info = Jvm.THREADS.getThreadInfo(thread.threadId(), Integer.MAX_VALUE);
        if (info == null) {
            return null;
        }
        Cause cause = SampleClassifier.classify(info, usedCpu);
        Sample.Holder holder = null;
        if (cause == Cause.LOCK && info.getLockOwnerId() > 0) {
            ThreadInfo owner = Jvm.THREADS.getThreadInfo(info.getLockOwnerId(), Integer.MAX_VALUE);
            StackTraceElement[] stack = owner == null ? new StackTraceElement[0] : owner.getStackTrace();
            holder = new Sample.Holder(String.valueOf(info.getLockOwnerName()), culprits.find(stack));
            if (SampleClassifier.isWarmingUp(stack)) {
                cause = Cause.WARMUP;
            }
        }
        return new Sample(cause, culprits.find(info.getStackTrace()), holder);
    }

    private static final class Jvm {
        static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
    }
}
