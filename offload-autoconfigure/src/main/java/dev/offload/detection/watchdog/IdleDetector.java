package dev.offload.detection.watchdog;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

/**
 * Skips heartbeats for an idle loop, as waking it is most of the watchdog's cost. A thread that was seen waiting for
 * work, and has used no CPU time since, still waits for work.
 */
final class IdleDetector {

    /** More than a heartbeat takes, or the wake-up that Netty gives an idle loop once a second. */
    private static final long QUIET_CPU = MICROSECONDS.toNanos(500);

    private static final int QUIET_ROUNDS = 8;

    /** Reading a stack stops every thread for a moment. If it would be needed more often, back off. */
    private static final long MIN_STACK_READ_INTERVAL = MILLISECONDS.toNanos(500);

    private static final int BACK_OFF_ROUNDS = 128;

    /** Delays loading the management classes until the application has started. */
    private static final int FIRST_ROUNDS = 16;

    /** An idle loop still gets a heartbeat now and then, so that the lag meter has values. */
    private static final int MAX_ROUNDS_SKIPPED = 64;

    private final Thread thread;
    private final ThreadSampler sampler;
    private int backOffRounds = FIRST_ROUNDS;
    private int quietRounds;
    private int skipped;
    private long cpuTime;
    private long nextStackRead = System.nanoTime();

    IdleDetector(Thread thread, ThreadSampler sampler) {
        this.thread = thread;
        this.sampler = sampler;
    }

    /** Called once a round. If it returns false, the loop gets a heartbeat. */
    boolean isIdle() {
        boolean idle = false;
        if (backOffRounds > 0) {
            backOffRounds--;
        } else if (skipped == MAX_ROUNDS_SKIPPED) {
            nextStackRead = System.nanoTime();
        } else {
            long used = sampler.cpuTime(thread) - cpuTime;
            cpuTime += used;
            idle = (skipped > 0 && used == 0) || hasBecomeIdle(used);
        }
        skipped = idle ? skipped + 1 : 0;
        return idle;
    }

    private boolean hasBecomeIdle(long used) {
        // A clock too coarse to show a heartbeat, as on Windows, would not show the start of a stall either.
        quietRounds = used > 0 && used < QUIET_CPU ? Math.min(quietRounds + 1, QUIET_ROUNDS) : 0;
        if (quietRounds < QUIET_ROUNDS) {
            return false;
        }
        long now = System.nanoTime();
        if (now - nextStackRead < 0) {
            backOffRounds = BACK_OFF_ROUNDS;
            return false;
        }
        nextStackRead = now + MIN_STACK_READ_INTERVAL;
        return SampleClassifier.isWaitingForWork(thread.getStackTrace());
    }
}
