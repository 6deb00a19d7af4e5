package dev.offload.detection.watchdog;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.concurrent.ThreadLocalRandom;

/** When the loops are profiled: along with the heartbeats, and more often for a while after one was found blocked. */
final class ProfileSchedule {

    private static final long FAST_INTERVAL = MILLISECONDS.toNanos(10);
    private static final long FAST_FOR = SECONDS.toNanos(30);

    /** A look that is later than this has sat through a pause of the process, which is no handler's fault. */
    private static final long MAX_LATENESS = MILLISECONDS.toNanos(20);

    private long last = System.nanoTime();
    private long due = last;
    private long fastUntil = last;

    long untilDue(long now) {
        return due - now;
    }

    /** The time that a look at {@code now} stands for. */
    long weight(long now) {
        return due - last + Math.min(now - due, MAX_LATENESS);
    }

    void looked(long now, boolean foundBlocked, long nextHeartbeat) {
        if (foundBlocked) {
            fastUntil = now + FAST_FOR;
        }
        last = now;
        // A fixed interval could keep missing, or keep hitting, requests that arrive at a fixed rate.
        due = now - fastUntil < 0
                ? now + ThreadLocalRandom.current().nextLong(FAST_INTERVAL / 2, FAST_INTERVAL * 3 / 2)
                : nextHeartbeat;
    }
}
