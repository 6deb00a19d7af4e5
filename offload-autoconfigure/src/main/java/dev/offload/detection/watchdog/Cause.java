package dev.offload.detection.watchdog;

import java.util.Locale;

/** Why a loop took no task. */
enum Cause {
    IO,
    LOCK,
    WAIT,
    CPU,
    WARMUP,
    PAUSE;

    String tag() {
        return name().toLowerCase(Locale.ROOT);
    }

    boolean isBlocked() {
        return this == IO || this == LOCK || this == WAIT;
    }

    /** Whether moving code off the loop would have prevented the stall. */
    boolean isFault() {
        return isBlocked() || this == CPU;
    }
}
