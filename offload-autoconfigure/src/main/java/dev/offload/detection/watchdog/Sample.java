package dev.offload.detection.watchdog;

import dev.offload.detection.findings.Culprit;
import org.jspecify.annotations.Nullable;

/** The state of a late loop's thread at one moment. */
record Sample(Cause cause, Culprit culprit, @Nullable Holder holder) {

    /** The thread that has the lock. A virtual thread's stack cannot be read, and is empty. */
    record Holder(String thread, Culprit position, Cause cause) {}

    /** Whether the application's method is what the loop runs or waits in. */
    boolean isApplication() {
        return cause == Cause.CPU ? culprit.isDirect() : culprit.isKnown();
    }

    /** Samples with the same site count as the same piece of work. */
    String site() {
        return culprit.isDirect() || !isApplication() ? culprit.entry() : culprit.name();
    }
}
