package dev.offload.benchmarks.harness;

import static dev.offload.benchmarks.harness.Metric.CPU;
import static dev.offload.benchmarks.harness.Metric.RATE;

import dev.offload.benchmarks.client.Body;
import dev.offload.benchmarks.client.Request;
import dev.offload.benchmarks.process.Variant;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.springframework.util.function.SingletonSupplier;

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
                "The trivial handler on virtual threads.",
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
                "The trivial handler without the annotation, with the starter, with only automatic propagation, and with neither.",
                RATE,
                List.of(
                        item(Variants.CEILING, "/plain"),
                        item(Variants.CEILING_AUTO, "/plain"),
                        item(Variants.OFFLOAD, "/plain")),
                List.of(
                        Target.ratioAtLeast(0.98, RATE, "offload", "ceiling-auto"),
                        Target.ratioAtLeast(0.93, RATE, "offload", "ceiling")));
    }

    static Scenario rows(String size, int count, int connections, Body.Format format) {
        Body body = Body.rows(count, format);
        return rows(
                size,
                format,
                String.format(Locale.ROOT, "Rows: %,d. %d connections from wrk.", count, connections),
                (variant, prefix) -> Contender.busy(variant, new Wrk(rows(prefix, count, body), connections, 1)));
    }

    static Scenario millionRows(Body.Format format) {
        Body few = Body.rows(10_000, format);
        Supplier<Body> all = SingletonSupplier.of(() -> Body.rows(1_000_000, format));
        return rows("1m", format, "One request for 1,000,000 rows (10,000 with --quick).", (variant, prefix) -> {
            Load brief = new Sequence(rows(prefix, 10_000, few), 5, RATE);
            Load load =
                    (port, round) -> (round.quick() ? brief : new Sequence(rows(prefix, 1_000_000, all.get()), 1, RATE))
                            .apply(port, round);
            return Contender.busy(variant, load, brief);
        });
    }

    private static Scenario rows(
            String size, Body.Format format, String load, BiFunction<Variant, String, Contender> contender) {
        return new Scenario(
                "rows-" + format.name().toLowerCase(Locale.ROOT) + "-" + size,
                "A Flux as " + format.mediaType + ". " + load,
                RATE,
                List.of(
                        contender.apply(Variants.CEILING, "/plain"),
                        contender.apply(Variants.OFFLOAD, "/offload"),
                        contender.apply(Variants.REACTOR, "/reactor")),
                List.of(Target.ratioAtLeast(0.9, RATE, "offload", "ceiling")));
    }

    private static Request rows(String prefix, int count, Body body) {
        return Request.get(prefix + "/rows?n=" + count, body);
    }

    private static Contender item(Variant variant, String prefix) {
        return Contender.busy(variant, new Wrk(Request.get(prefix + "/item"), 64, 2));
    }

    private static double added(Samples samples, String contender) {
        return samples.median(contender, CPU) - samples.median("ceiling", CPU);
    }
}
