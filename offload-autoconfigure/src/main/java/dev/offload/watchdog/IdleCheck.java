package dev.offload.watchdog;

import static java.util.concurrent.TimeUnit.MICROSECONDS;

/**
 * Spares an idle loop its heartbeats, as waking it is most of the watchdog's cost. A thread that was seen waiting for
 * work, and has used no CPU time since, still waits for work.
 */
final class IdleCheck {

    /** More than a heartbeat takes. */
    private static final long QUIET_CPU = MICROSECONDS.toNanos(500);

    /** Reading a stack stops every thread for a moment, so a loop with any traffic to speak of is not looked at. */
    private static final int QUIET_ROUNDS = 8;

    /** Keeps the management classes out of the application's start. */
    private static final int FIRST_ROUNDS = 16;

    /** Keeps the lag meter alive. */
    private static final int MAX_ROUNDS_SKIPPED = 64;

    private final Thread thread;
    private final Sampler sampler;
    private int quietRounds = -FIRST_ROUNDS;
    private int skipped;
    private long cpuTime;

    IdleCheck(Thread thread, Sampler sampler) {
        this.thread = thread;
        this.sampler = sampler;
    }

    /** Asked once a round. After a no, the loop gets a heartbeat. */
    boolean isIdle() {
        if (quietRounds < 0) {
            quietRounds++;
            return false;
        }
        long used = sampler.cpuTime(thread) - cpuTime;
        cpuTime += used;
        boolean idle = skipped < MAX_ROUNDS_SKIPPED && ((skipped > 0 && used == 0) || settles(used));
        skipped = idle ? skipped + 1 : 0;
        return idle;
    }

    /** Netty wakes an idle loop once a second, which does not end the quiet. */
    private boolean settles(long used) {
        // A clock too coarse to show a heartbeat, as on Windows, would not show the start of a stall either.
        quietRounds = used > 0 && used < QUIET_CPU ? Math.min(quietRounds + 1, QUIET_ROUNDS) : 0;
        return quietRounds == QUIET_ROUNDS && Causes.isWaitingForWork(thread.getStackTrace());
    }
}
