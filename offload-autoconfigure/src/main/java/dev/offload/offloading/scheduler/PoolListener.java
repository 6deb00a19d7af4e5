package dev.offload.offloading.scheduler;

import dev.offload.OffloadRejectedException.Reason;

/** Receives a pool's events, on the thread that causes them and outside the pool's lock. */
public interface PoolListener {

    /** A newly admitted task got its thread. Continuations do not report. */
    default void waited(long nanos) {}

    default void ran(String operation, long nanos) {}

    default void rejected(Reason reason) {}

    default void cancelled(boolean started) {}

    default void stopped() {}

    default void restarted() {}
}
