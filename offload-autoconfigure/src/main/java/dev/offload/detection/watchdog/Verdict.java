package dev.offload.detection.watchdog;

import dev.offload.detection.findings.Culprit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the samples of a stall add up to.
 *
 * @param sample the one that shows it best, if any was taken
 * @param named whether the sample's culprit is the stall's
 * @param warn whether the evidence is good enough for a warning
 */
record Verdict(Cause cause, @Nullable Sample sample, boolean named, boolean warn) {

    static final String NO_CULPRIT = "none";
    static final Verdict PAUSE = new Verdict(Cause.PAUSE, null, false, false);

    String culprit() {
        if (cause == Cause.PAUSE) {
            return NO_CULPRIT;
        }
        return named && sample != null ? sample.culprit().name() : Culprit.UNKNOWN;
    }

    String location() {
        if (cause == Cause.PAUSE) {
            return NO_CULPRIT;
        }
        return named && sample != null ? sample.culprit().location() : Culprit.UNKNOWN;
    }

    List<String> stack() {
        return cause == Cause.PAUSE || sample == null
                ? List.of()
                : sample.culprit().stack();
    }
}
