package dev.offload.detection.blockhound;

import dev.offload.detection.findings.Culprits;
import java.util.List;

/**
 * Decides from a call's stack whether one context accepts it. BlockHound's own allowances would be fixed at
 * installation, hold for every context, and miss the lambdas that a method declares.
 */
record Allowances(List<AllowEntry> configured, Culprits culprits) {

    boolean cover(BlockingCall call) {
        return configured.stream().anyMatch(entry -> call.frames().stream().anyMatch(entry::matches))
                || BuiltInAllowances.cover(call.frames(), culprits);
    }
}
