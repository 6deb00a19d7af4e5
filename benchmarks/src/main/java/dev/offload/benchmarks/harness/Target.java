package dev.offload.benchmarks.harness;

import java.util.function.ToDoubleFunction;

/**
 * A bound on a figure that is worked out for each round. A shared machine has fast and slow spells, so a ratio of
 * medians could set one contender's fast rounds against another's slow ones.
 */
record Target(String text, ToDoubleFunction<Samples> figure, boolean isFloor, double bound) {

    static Target atLeast(double bound, String text, ToDoubleFunction<Samples> figure) {
        return new Target(text, figure, true, bound);
    }

    static Target atMost(double bound, String text, ToDoubleFunction<Samples> figure) {
        return new Target(text, figure, false, bound);
    }

    static Target ratioAtLeast(double bound, Metric metric, String ours, String peer) {
        return atLeast(bound, metric.label + ": " + ours + " / " + peer, ratio(metric, ours, peer));
    }

    static Target ratioAtMost(double bound, Metric metric, String ours, String peer) {
        return atMost(bound, metric.label + ": " + ours + " / " + peer, ratio(metric, ours, peer));
    }

    static Target rateAtLeast(double bound, String ours) {
        return atLeast(bound, Metric.RATE.label + ": " + ours, samples -> samples.median(ours, Metric.RATE));
    }

    private static ToDoubleFunction<Samples> ratio(Metric metric, String ours, String peer) {
        return samples -> samples.median(ours, metric) / samples.median(peer, metric);
    }

    String verdict(double value) {
        if (Double.isNaN(value)) {
            return "not measured";
        }
        return (isFloor ? value >= bound : value <= bound) ? "met" : "**missed**";
    }
}
