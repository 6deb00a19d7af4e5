package dev.offload.detection.watchdog;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.offload.detection.findings.Culprit;
import dev.offload.detection.watchdog.WatchdogReport.Stalls;
import dev.offload.util.BoundedNames;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Totals of the stalls that have ended. One thread writes, and any may read. */
final class StallHistory {

    private static final int MAX_ENTRIES = 500;

    private final BoundedNames faults = new BoundedNames(100);

    // A limit of their own, so that the many warm-ups after a start cannot use up the names for real faults.
    private final BoundedNames warmups = new BoundedNames(20);

    private final Map<List<String>, Stalls> totals = new ConcurrentHashMap<>();

    /** Returns the culprit's tag value, which is {@code other} beyond the limit. */
    String add(String group, Classification classification, long nanos) {
        String culprit = classification.culprit();
        if (!culprit.equals(Classification.NO_CULPRIT) && !culprit.equals(Culprit.UNKNOWN)) {
            culprit = (classification.cause().isFault() ? faults : warmups).admit(culprit);
        }
        String cause = classification.cause().tag();
        List<String> key = List.of(culprit, cause, group, classification.handler());
        if (totals.size() >= MAX_ENTRIES && !totals.containsKey(key)) {
            key = List.of(BoundedNames.OTHER, cause, BoundedNames.OTHER, BoundedNames.OTHER);
        }
        long millis = NANOSECONDS.toMillis(nanos);
        totals.merge(
                key,
                new Stalls(
                        key.get(3),
                        key.get(0),
                        cause,
                        key.get(2),
                        1,
                        millis,
                        millis,
                        classification.location(),
                        classification.stack()),
                StallHistory::sum);
        return culprit;
    }

    List<Stalls> worstFirst() {
        return totals.values().stream()
                .sorted(Comparator.comparingLong(Stalls::totalMillis).reversed())
                .toList();
    }

    private static Stalls sum(Stalls a, Stalls b) {
        Stalls longest = a.maxMillis() >= b.maxMillis() ? a : b;
        return new Stalls(
                a.handler(),
                a.culprit(),
                a.cause(),
                a.group(),
                a.count() + b.count(),
                a.totalMillis() + b.totalMillis(),
                longest.maxMillis(),
                longest.location(),
                longest.stack());
    }
}
