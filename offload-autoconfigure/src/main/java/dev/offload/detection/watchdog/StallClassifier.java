package dev.offload.detection.watchdog;

import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Derives one stall's cause and culprit from its samples, each weighted by the time since the one before. */
final class StallClassifier {

    private static final int MIN_SAMPLES = 3;
    private static final int MAX_GROUPS = 64;

    /** Library code that computes or waits for a lock usually just means load. Warn after this many thresholds. */
    private static final int LIBRARY_THRESHOLDS = 10;

    private final long threshold;
    private final Map<Key, SampleGroup> groups = new HashMap<>();
    private @Nullable SampleGroup previous;
    private int samples;
    private long total;
    private long unobserved;

    StallClassifier(long threshold) {
        this.threshold = threshold;
    }

    /** {@code late} is the part of {@code elapsed} by which the sample was overdue. */
    void add(Sample sample, long elapsed, long late, long cpu) {
        Key key = Key.of(sample);
        if (groups.size() == MAX_GROUPS && !groups.containsKey(key)) {
            longestFirst().reduce((a, b) -> b).ifPresent(groups.values()::remove);
        }
        SampleGroup group = groups.computeIfAbsent(key, k -> new SampleGroup(sample));
        boolean continues = group.equals(previous);
        // Nothing is known of the overdue time, unless the samples on both sides of it agree.
        long unknown = continues ? 0 : late;
        group.add(sample, elapsed - unknown, Math.min(cpu, elapsed - unknown), continues);
        unobserved += unknown;
        total += elapsed;
        samples++;
        previous = group;
    }

    Classification classify(boolean ended) {
        // So few samples mean that the watchdog's own thread was delayed too.
        if (samples < MIN_SAMPLES) {
            return Classification.PAUSE;
        }
        Optional<SampleGroup> responsible =
                longestFirst().filter(this::explainsStall).findFirst();
        if (responsible.isPresent()) {
            SampleGroup group = responsible.get();
            return new Classification(group.cause, group.representative(), true, deservesWarning(group, ended));
        }
        Cause cause = Stream.of(Cause.values())
                .max(Comparator.comparingLong(c -> time(c::equals) + (c == Cause.PAUSE ? unobserved : 0)))
                .orElseThrow();
        return longestFirst()
                .filter(group -> effectiveCause(group) == cause)
                .findFirst()
                .map(group -> new Classification(cause, group.representative(), cause != Cause.CPU, false))
                .orElse(Classification.PAUSE);
    }

    double shareOf(Sample sample) {
        SampleGroup group = groups.get(Key.of(sample));
        return group == null ? 0 : (double) group.nanos / total;
    }

    /** One long call explains a stall whatever else is in it. Many short calls do if they make up most of it. */
    private boolean explainsStall(SampleGroup group) {
        Cause cause = effectiveCause(group);
        if (!cause.isFault() || group.samples < MIN_SAMPLES) {
            return false;
        }
        if (cause.isBlocked()) {
            return group.longestRun >= threshold || time(Cause::isBlocked) * 2 > total;
        }
        return !group.site.isEmpty()
                && (group.nanos * 2 > total || (group.application && group.longestRun >= threshold));
    }

    private boolean deservesWarning(SampleGroup group, boolean ended) {
        if (group.cause == Cause.IO || group.cause == Cause.WAIT) {
            return true;
        }
        if (!group.application) {
            return group.nanos >= LIBRARY_THRESHOLDS * threshold;
        }
        // More samples may yet show that this is warm-up.
        return ended || group.nanos >= threshold;
    }

    /** The group's cause, corrected for warm-up and for a thread that got no CPU. */
    private Cause effectiveCause(SampleGroup group) {
        if (group.cause != Cause.CPU && group.cause != Cause.LOCK) {
            return group.cause;
        }
        // Code that runs for the first time is slow between its class loads too.
        if (relatedWarmup(group) * 3 >= group.nanos) {
            return Cause.WARMUP;
        }
        boolean starved = group.cause == Cause.CPU && group.cpuNanos * 2 < Math.min(group.nanos, threshold);
        return starved ? Cause.PAUSE : group.cause;
    }

    private long relatedWarmup(SampleGroup group) {
        long nanos = 0;
        for (SampleGroup other : groups.values()) {
            if (other.cause == Cause.WARMUP && (!group.application || other.site.equals(group.site))) {
                nanos += other.nanos;
            }
        }
        return nanos;
    }

    private long time(Predicate<Cause> causes) {
        return groups.values().stream()
                .filter(group -> causes.test(effectiveCause(group)))
                .mapToLong(group -> group.nanos)
                .sum();
    }

    private Stream<SampleGroup> longestFirst() {
        return groups.values().stream().sorted((a, b) -> Long.compare(b.nanos, a.nanos));
    }

    private record Key(Cause cause, String site, String handler) {

        static Key of(Sample sample) {
            return new Key(sample.cause(), sample.site(), sample.culprit().handler());
        }
    }
}
