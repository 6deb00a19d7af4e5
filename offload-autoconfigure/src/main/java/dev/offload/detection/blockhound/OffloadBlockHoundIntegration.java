package dev.offload.detection.blockhound;

import reactor.blockhound.BlockHound;
import reactor.blockhound.integration.BlockHoundIntegration;

/**
 * The integration that every {@code BlockHound.install()} finds with the service loader. It must only ever allow: a
 * callback or a thread predicate set here would change what an application's own BlockHound tests check.
 */
public final class OffloadBlockHoundIntegration implements BlockHoundIntegration {

    private static final String TIMER_QUEUE = "java.util.concurrent.ScheduledThreadPoolExecutor$DelayedWorkQueue";

    /** BlockHound ignores a second install() silently, but still applies the integrations, which gives it away. */
    static volatile Runnable onApply = () -> {};

    @Override
    public void applyTo(BlockHound.Builder builder) {
        // Reactor allows take and offer. The schedulers' timers end when they are idle, so they wait in poll.
        builder.allowBlockingCallsInside(TIMER_QUEUE, "poll").allowBlockingCallsInside(TIMER_QUEUE, "remove");
        onApply.run();
    }
}
