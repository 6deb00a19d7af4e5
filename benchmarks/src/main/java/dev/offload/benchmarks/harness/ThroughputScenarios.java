package dev.offload.benchmarks.harness;

import static dev.offload.benchmarks.harness.Metric.CPU;
import static dev.offload.benchmarks.harness.Metric.RATE;

import dev.offload.benchmarks.client.Body;
import dev.offload.benchmarks.client.Request;
import dev.offload.benchmarks.process.Variant;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/** What the hop costs when the handler itself costs next to nothing. */
final class ThroughputScenarios {

    private ThroughputScenarios() {}

    static Scenario trivial() {
        return new Scenario(
                "trivial",
                "A trivial JSON handler, 64 connections from wrk.",
                RATE,
                List.of(
                        item(Variants.CEILING, "/plain"),
                        item(Variants.OFFLOAD, "/offload"),
                        item(Variants.SPRING, "/plain"),
                        item(Variants.SPRING_AUTO, "/plain"),
                        item(Variants.REACTOR, "/reactor"),
                        item(Variants.REACTOR_AUTO, "/reactor")),
                List.of(
                        Target.atMost(
                                0.5,
                                "CPU added over the ceiling: offload / spring-auto",
                                samples -> added(samples, "offload") / added(samples, "spring-auto")),
                        Target.ratioAtLeast(1, RATE, "offload", "spring"),
                        Target.ratioAtLeast(1.6, RATE, "offload", "reactor-auto")));
    }

    static Scenario virtual() {
        return new Scenario(
                "virtual",
                "The trivial handler on virtual threads, on Java 25.",
                RATE,
                List.of(
                        item(Variants.OFFLOAD_VIRTUAL, "/offload"),
                        item(Variants.SPRING_VIRTUAL, "/plain"),
                        item(Variants.SPRING_VIRTUAL_AUTO, "/plain")),
                List.of(Target.ratioAtLeast(1, RATE, "offload-virtual", "spring-virtual")));
    }

    static Scenario unannotated() {
        return new Scenario(
                "unannotated",
                "The trivial handler without the annotation, in a service with the starter and in one without.",
                RATE,
                List.of(item(Variants.CEILING, "/plain"), item(Variants.OFFLOAD, "/plain")),
                List.of(Target.ratioAtLeast(0.98, RATE, "offload", "ceiling")));
    }

    static Scenario rows(int count, Body.Format format) {
        Body body = Body.rows(count, format);
        Function<String, Load> load = prefix -> {
            Request request = Request.get(prefix + "/rows?n=" + count, body);
            return count > 1_000 ? new Sequence(request, 1, RATE) : new Wrk(request, count == 1 ? 64 : 16, 1);
        };
        String size = count == 1 ? "1" : count == 1_000 ? "1k" : "1m";
        return new Scenario(
                "rows-" + format.name().toLowerCase(Locale.ROOT) + "-" + size,
                String.format(
                        Locale.ROOT,
                        "A Flux as %s. Rows: %,d. Connections: %s.",
                        format.mediaType,
                        count,
                        count > 1_000 ? "1" : count == 1 ? "64" : "16"),
                RATE,
                List.of(
                        Contender.busy(Variants.CEILING, load.apply("/plain")),
                        Contender.busy(Variants.OFFLOAD, load.apply("/offload")),
                        Contender.busy(Variants.REACTOR, load.apply("/reactor"))),
                List.of(Target.ratioAtLeast(0.9, RATE, "offload", "ceiling")));
    }

    private static Contender item(Variant variant, String prefix) {
        return Contender.busy(variant, new Wrk(Request.get(prefix + "/item"), 64, 2));
    }

    private static double added(Samples samples, String contender) {
        return samples.median(contender, CPU) - samples.median("ceiling", CPU);
    }
}
