package dev.offload.detection.watchdog;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

/**
 * Spares an idle loop its heartbeats, as waking it is most of the watchdog's cost. A thread that was seen waiting for
 * work, and has used no CPU time since, still waits for work.
 */
final class IdleCheck {

    /** More than a heartbeat takes, or the wake-up that Netty gives an idle loop once a second. */
    private static final long QUIET_CPU = MICROSECONDS.toNanos(500);

    private static final int QUIET_ROUNDS = 8;

    /** Reading a stack stops every thread for a moment. A loop that would need it more often is not idle enough. */
    private static final long MIN_LOOK_INTERVAL = MILLISECONDS.toNanos(500);

    private static final int BACK_OFF_ROUNDS = 128;

    /** Keeps the management classes out of the application's start. */
    private static final int FIRST_ROUNDS = 16;

    /** Keeps the lag meter alive. */
    private static final int MAX_ROUNDS_SKIPPED = 64;

    private final Thread thread;
    private final Sampler sampler;
    private int roundsOff = FIRST_ROUNDS;
    private int quietRounds;
    private int skipped;
    private long cpuTime;
    private long nextLook = System.nanoTime();

    IdleCheck(Thread thread, Sampler sampler) {
        this.thread = thread;
        this.sampler = sampler;
    }

    /** Asked once a round. After a no, the loop gets a heartbeat. */
    boolean isIdle() {
        boolean idle = false;
        if (roundsOff > 0) {
            roundsOff--;
        } else if (skipped == MAX_ROUNDS_SKIPPED) {
            nextLook = System.nanoTime();
        } else {
            long used = sampler.cpuTime(thread) - cpuTime;
            cpuTime += used;
            idle = (skipped > 0 && used == 0) || settles(used);
        }
        skipped = idle ? skipped + 1 : 0;
        return idle;
    }

    private boolean settles(long used) {
        // A clock too coarse to show a heartbeat, as on Windows, would not show the start of a stall either.
        quietRounds = used > 0 && used < QUIET_CPU ? Math.min(quietRounds + 1, QUIET_ROUNDS) : 0;
        if (quietRounds < QUIET_ROUNDS) {
            return false;
        }
        long now = System.nanoTime();
        if (now - nextLook < 0) {
            roundsOff = BACK_OFF_ROUNDS;
            return false;
        }
        nextLook = now + MIN_LOOK_INTERVAL;
        return Causes.isWaitingForWork(thread.getStackTrace());
    }
}
