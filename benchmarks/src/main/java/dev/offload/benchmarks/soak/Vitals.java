package dev.offload.benchmarks.soak;

import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** A server's state after a full collection. Each meter is keyed by its name and tags, as in {@code a.b{x=y}}. */
record Vitals(long heapBytes, int threads, long openRequests, Map<String, Double> meters) {

    /** The sum of the meters whose keys contain all of {@code parts}. There must be one. */
    long sum(String... parts) {
        return (long) Math.ceil(meters.entrySet().stream()
                .filter(meter -> Arrays.stream(parts).allMatch(meter.getKey()::contains))
                .map(Map.Entry::getValue)
                .reduce(Double::sum)
                .orElseThrow(() -> new IllegalStateException("No meter matches " + List.of(parts))));
    }
}
