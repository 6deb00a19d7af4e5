package dev.offload.blockhound;

import dev.offload.stack.Culprits;
import java.util.List;
import java.util.stream.Stream;

/**
 * Decides from a call's stack whether one context accepts it. BlockHound's own allowances would be fixed at
 * installation, hold for every context, and hide whatever application code runs inside them.
 */
final class Allowances {

    private static final List<AllowEntry> BUILT_IN = Stream.of(
                    // Reads /dev/urandom, which never waits.
                    "java.util.UUID#randomUUID",
                    // Reads its message bundles from the class path, once for each locale.
                    "org.hibernate.validator.resourceloading.PlatformResourceBundleLocator#loadBundle")
            .map(AllowEntry::parse)
            .toList();

    private final List<AllowEntry> configured;
    private final Culprits culprits;

    Allowances(List<AllowEntry> configured, Culprits culprits) {
        this.configured = configured;
        this.culprits = culprits;
    }

    boolean cover(BlockingCall call) {
        List<StackTraceElement> frames = call.frames();
        for (int i = 0; i < frames.size(); i++) {
            StackTraceElement frame = frames.get(i);
            if (anyMatches(configured, frame)
                    || (anyMatches(BUILT_IN, frame) && isAllLibrary(frames.subList(0, i + 1)))) {
                return true;
            }
        }
        return false;
    }

    private static boolean anyMatches(List<AllowEntry> entries, StackTraceElement frame) {
        return entries.stream().anyMatch(entry -> entry.matches(frame));
    }

    private boolean isAllLibrary(List<StackTraceElement> frames) {
        return !culprits.find(frames.toArray(StackTraceElement[]::new)).isKnown();
    }
}
