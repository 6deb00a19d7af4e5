package dev.offload.detection.blockhound;

import reactor.blockhound.BlockHound;
import reactor.blockhound.integration.BlockHoundIntegration;

/**
 * Keeps the schedulers' timers out of an application's own BlockHound tests, through the service loader. It must only
 * ever allow: a callback or a thread predicate set here would change what those tests check.
 */
public final class TimerAllowances implements BlockHoundIntegration {

    static final String QUEUE = "java.util.concurrent.ScheduledThreadPoolExecutor$DelayedWorkQueue";

    /** Reactor allows the queue's take and offer. A timer that retires when idle waits in poll. */
    @Override
    public void applyTo(BlockHound.Builder builder) {
        builder.allowBlockingCallsInside(QUEUE, "poll").allowBlockingCallsInside(QUEUE, "remove");
    }
}
