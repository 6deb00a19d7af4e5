package dev.offload.detection.watchdog;

import dev.offload.detection.findings.Culprit;
import java.util.HashSet;
import java.util.Set;

/**
 * Remembers where loops have stalled in warm-up. Code that is in a class loader there again, and gets no new class from
 * it, searches the class path on every call, as {@code DocumentBuilderFactory.newInstance()} does.
 */
final class Warmups {

    private static final int MAX_PLACES = 500;

    private final Set<String> places = new HashSet<>();

    void add(Culprit culprit) {
        if (places.size() < MAX_PLACES) {
            places.add(culprit.entry());
        }
    }

    boolean contains(Culprit culprit) {
        return places.contains(culprit.entry());
    }
}
