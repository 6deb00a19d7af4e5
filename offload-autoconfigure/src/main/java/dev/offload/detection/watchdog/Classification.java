package dev.offload.detection.watchdog;

import dev.offload.detection.findings.Culprit;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The cause and the culprit of a stall.
 *
 * @param sample the most representative sample, if any was taken
 * @param named whether the sample's culprit is the stall's
 * @param warn whether the samples justify a warning
 */
record Classification(Cause cause, @Nullable Sample sample, boolean named, boolean warn) {

    static final String NO_CULPRIT = "none";
    static final Classification PAUSE = new Classification(Cause.PAUSE, null, false, false);

    String culprit() {
        return describe(Culprit::name);
    }

    String handler() {
        return describe(Culprit::handler);
    }

    String location() {
        return describe(Culprit::location);
    }

    List<String> stack() {
        return cause == Cause.PAUSE || sample == null
                ? List.of()
                : sample.culprit().stack();
    }

    private String describe(Function<Culprit, String> detail) {
        if (cause == Cause.PAUSE) {
            return NO_CULPRIT;
        }
        return named && sample != null ? detail.apply(sample.culprit()) : Culprit.UNKNOWN;
    }
}
