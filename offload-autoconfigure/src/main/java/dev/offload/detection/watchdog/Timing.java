package dev.offload.detection.watchdog;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.time.Duration;

/**
 * The watchdog's times, in nanoseconds.
 *
 * @param stuckAfter the age at which a stall is logged whatever its cause
 * @param logInterval how often repeats are summed up
 */
record Timing(long threshold, long stuckAfter, long logInterval) {

    static Timing of(Duration threshold) {
        return new Timing(threshold.toNanos(), Math.max(SECONDS.toNanos(10), threshold.toNanos()), SECONDS.toNanos(60));
    }

    /**
     * The time between heartbeats, which sets the idle cost. It is below the threshold, so that a stall of twice the
     * threshold holds a heartbeat long enough, and half of it is the error of a stall's length.
     */
    long period() {
        return Math.min(threshold / 4 * 3, Math.max(MILLISECONDS.toNanos(75), threshold / 8));
    }

    /** Reading a stack stops every thread for a moment, so samples thin out as a stall grows old. */
    long sampleInterval(long age) {
        if (age > stuckAfter) {
            return threshold * 5;
        }
        return Math.max(threshold / 10, Math.min(age / 20, threshold / 2));
    }
}
