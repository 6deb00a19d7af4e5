package dev.offload.detection.watchdog;

import dev.offload.detection.findings.Allowances;
import dev.offload.detection.findings.BlockingCall;
import dev.offload.detection.findings.Culprit;
import dev.offload.detection.findings.Culprits;
import java.lang.management.ThreadInfo;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds the blocking call that a loop is in at this instant. It wakes no loop and stops no other thread, so it is cheap
 * enough for a healthy service. One look cannot tell a short call from a thread that has lost its CPU, so it accepts
 * only calls that a healthy handler never makes.
 */
final class BlockedCalls {

    private final ThreadSampler sampler;
    private final Culprits culprits;
    private final Allowances allowances;

    BlockedCalls(ThreadSampler sampler, Culprits culprits, Allowances allowances) {
        this.sampler = sampler;
        this.culprits = culprits;
        this.allowances = allowances;
    }

    /** Null if the thread is not blocked, or if it has run since its clock read {@code cpuTime}. */
    @Nullable
    Sample find(Thread thread, long cpuTime) {
        ThreadInfo state = sampler.state(thread);
        if (state == null || (state.getThreadState() == Thread.State.RUNNABLE && !state.isInNative())) {
            return null;
        }
        StackTraceElement[] stack = thread.getStackTrace();
        // Native code outside the JDK may be computing, so it counts as running.
        Cause cause = SampleClassifier.classify(state, stack, true, true);
        if (!cause.isBlocked()) {
            return null;
        }
        String request = culprits.handlerOfRequestOn(thread);
        if (sampler.cpuTime(thread) != cpuTime) {
            return null;
        }
        Culprit culprit = culprits.find(stack, request);
        if (culprit.isInSharedInfrastructure()
                || isRoutine(cause, stack, culprit)
                || allowances.allows(BlockingCall.sampled(thread, List.of(stack)), culprit)) {
            return null;
        }
        if (cause != Cause.LOCK) {
            return new Sample(cause, culprit, null);
        }
        Sample.Holder holder = sampler.holder(state, true);
        return holder != null && isBlocked(holder) ? new Sample(cause, culprit, holder) : null;
    }

    /** What the frameworks do on a loop by design: wake a selector, look up a static file, wait out a shutdown. */
    private static boolean isRoutine(Cause cause, StackTraceElement[] stack, Culprit culprit) {
        if (cause == Cause.IO) {
            return SampleClassifier.isWakingSelector(stack)
                    || (!culprit.isDirect() && !SampleClassifier.isOnNetwork(stack));
        }
        return !culprit.isKnown() && SampleClassifier.isCalledByNetty(stack);
    }

    /** Any lock has waiters for a moment when its holder loses the CPU. */
    private static boolean isBlocked(Sample.Holder holder) {
        return (holder.cause() == Cause.IO || holder.cause() == Cause.WAIT)
                && !holder.position().isInSharedInfrastructure();
    }
}
