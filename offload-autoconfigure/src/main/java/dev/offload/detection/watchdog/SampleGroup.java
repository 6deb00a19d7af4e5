package dev.offload.detection.watchdog;

import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;

/** The samples of one stall that have the same cause and site. */
final class SampleGroup {

    private static final int MAX_LINES = 16;

    final Cause cause;
    final String site;
    final boolean application;

    int samples;
    long nanos;
    long cpuNanos;

    /** The longest time for which no sample showed anything else. For running code, only its CPU time counts. */
    long longestRun;

    private long run;
    private final Map<String, Line> lines = new HashMap<>();

    SampleGroup(Sample first) {
        cause = first.cause();
        site = first.site();
        application = first.isApplication();
    }

    void add(Sample sample, long weight, long cpu, boolean continues) {
        samples++;
        nanos += weight;
        cpuNanos += cpu;
        run = continues ? run + (cause == Cause.CPU ? cpu : weight) : 0;
        longestRun = Math.max(longestRun, run);
        String line = sample.culprit().toString();
        if (lines.size() < MAX_LINES || lines.containsKey(line)) {
            lines.merge(line, new Line(sample, weight), (old, next) -> new Line(sample, old.nanos() + weight));
        }
    }

    /** The latest sample from the source line that took the most time. */
    Sample representative() {
        return lines.values().stream()
                .max(Comparator.comparingLong(Line::nanos))
                .orElseThrow()
                .sample();
    }

    private record Line(Sample sample, long nanos) {}
}
