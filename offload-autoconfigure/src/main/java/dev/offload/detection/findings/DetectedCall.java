package dev.offload.detection.findings;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One blocking call that no allowance covers, as a listener gets it.
 *
 * @param call {@code Thread#sleep}
 * @param time when the call began
 * @param duration null under BlockHound, which reports a call before it is made
 * @param lockWait whether it waited for a lock. Such a call took 10 ms or more.
 * @param byApplication false if a library blocked of its own accord
 * @param warning the text for the log: the call, where it was made, the fix and the stack
 */
public record DetectedCall(
        String call,
        String thread,
        Culprit culprit,
        Instant time,
        @Nullable Duration duration,
        boolean lockWait,
        boolean byApplication,
        String warning) {}
