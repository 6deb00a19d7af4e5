package dev.offload.detection.watchdog;

import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Weighs the samples of one stall. Each stands for the time since the one before. */
final class Evidence {

    private static final int MIN_SAMPLES = 3;
    private static final int MAX_SUSPECTS = 64;

    /** A library that computes or waits for a lock is mostly a loop under load, so it gets this many thresholds. */
    private static final int LIBRARY_PATIENCE = 10;

    private final long threshold;
    private final Map<Key, Suspect> suspects = new HashMap<>();
    private @Nullable Suspect previous;
    private int samples;
    private long total;
    private long unobserved;

    Evidence(long threshold) {
        this.threshold = threshold;
    }

    /** {@code late} is the part of {@code elapsed} by which the watchdog missed its time to look. */
    void add(Sample sample, long elapsed, long late, long cpu) {
        Key key = new Key(sample.cause(), sample.site());
        if (suspects.size() == MAX_SUSPECTS && !suspects.containsKey(key)) {
            heaviestFirst().reduce((a, b) -> b).ifPresent(suspects.values()::remove);
        }
        Suspect suspect = suspects.computeIfAbsent(key, k -> new Suspect(sample));
        boolean continues = suspect.equals(previous);
        long doubtful = continues ? 0 : late;
        suspect.add(sample, elapsed - doubtful, Math.min(cpu, elapsed - doubtful), continues);
        unobserved += doubtful;
        total += elapsed;
        samples++;
        previous = suspect;
    }

    Verdict verdict(boolean ended) {
        // Only a watchdog that was held up itself takes so few samples in a stall.
        if (samples < MIN_SAMPLES) {
            return Verdict.PAUSE;
        }
        Optional<Suspect> guilty = heaviestFirst().filter(this::isGuilty).findFirst();
        if (guilty.isPresent()) {
            Suspect suspect = guilty.get();
            return new Verdict(suspect.cause, suspect.typical(), true, deservesWarning(suspect, ended));
        }
        Cause cause = Stream.of(Cause.values())
                .max(Comparator.comparingLong(c -> time(c::equals) + (c == Cause.PAUSE ? unobserved : 0)))
                .orElseThrow();
        return heaviestFirst()
                .filter(suspect -> causeOf(suspect) == cause)
                .findFirst()
                .map(suspect -> new Verdict(cause, suspect.typical(), cause != Cause.CPU, false))
                .orElse(Verdict.PAUSE);
    }

    /** One long call is guilty whatever else the stall holds. Many short ones are if they make up most of it. */
    private boolean isGuilty(Suspect suspect) {
        Cause cause = causeOf(suspect);
        if (!cause.isFault() || suspect.samples < MIN_SAMPLES) {
            return false;
        }
        if (cause.isBlocked()) {
            return suspect.longestRun >= threshold || time(Cause::isBlocked) * 2 > total;
        }
        return !suspect.site.isEmpty()
                && (suspect.nanos * 2 > total || (suspect.application && suspect.longestRun >= threshold));
    }

    private boolean deservesWarning(Suspect suspect, boolean ended) {
        if (suspect.cause == Cause.IO || suspect.cause == Cause.WAIT) {
            return true;
        }
        if (!suspect.application) {
            return suspect.nanos >= LIBRARY_PATIENCE * threshold;
        }
        // More samples may yet show that this is warm-up.
        return ended || suspect.nanos >= threshold;
    }

    private Cause causeOf(Suspect suspect) {
        if (suspect.cause != Cause.CPU && suspect.cause != Cause.LOCK) {
            return suspect.cause;
        }
        // Code that runs for the first time is slow between its class loads too.
        if (warmupBeside(suspect) * 3 >= suspect.nanos) {
            return Cause.WARMUP;
        }
        boolean starved = suspect.cause == Cause.CPU && suspect.cpuNanos * 2 < Math.min(suspect.nanos, threshold);
        return starved ? Cause.PAUSE : suspect.cause;
    }

    private long warmupBeside(Suspect suspect) {
        long nanos = 0;
        for (Suspect other : suspects.values()) {
            if (other.cause == Cause.WARMUP && (!suspect.application || other.site.equals(suspect.site))) {
                nanos += other.nanos;
            }
        }
        return nanos;
    }

    private long time(Predicate<Cause> causes) {
        return suspects.values().stream()
                .filter(suspect -> causes.test(causeOf(suspect)))
                .mapToLong(suspect -> suspect.nanos)
                .sum();
    }

    private Stream<Suspect> heaviestFirst() {
        return suspects.values().stream().sorted((a, b) -> Long.compare(b.nanos, a.nanos));
    }

    private record Key(Cause cause, String site) {}
}
