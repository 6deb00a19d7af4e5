package dev.offload.detection.watchdog;

import org.jspecify.annotations.Nullable;

/** Looks at one loop now and then. Each look that finds it blocked stands for the time since the look before. */
final class LoopProfiler {

    private final Thread thread;
    private final String group;
    private final ThreadSampler sampler;
    private final BlockedCalls calls;
    private final BlockedTime blockedTime;

    private long cpuTime = -1;
    private @Nullable Sample call;
    private long callAge;

    LoopProfiler(Thread thread, String group, ThreadSampler sampler, BlockedCalls calls, BlockedTime blockedTime) {
        this.thread = thread;
        this.group = group;
        this.sampler = sampler;
        this.calls = calls;
        this.blockedTime = blockedTime;
    }

    /** Returns whether the loop is blocked. */
    boolean look(long nanos) {
        long cpuNow = sampler.cpuTime(thread);
        // A thread that has not run is where it was, so an idle loop and a long call cost one reading of a clock.
        if (cpuNow == cpuTime) {
            callAge += nanos;
        } else {
            cpuTime = cpuNow;
            call = calls.find(thread, cpuNow);
            callAge = 0;
        }
        if (call == null) {
            return false;
        }
        blockedTime.sampled(thread, group, call, callAge, nanos);
        return true;
    }
}
