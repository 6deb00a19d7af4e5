package dev.offload.benchmarks.harness;

import static dev.offload.benchmarks.harness.Metric.IDLE;
import static dev.offload.benchmarks.harness.Metric.START;
import static dev.offload.benchmarks.harness.Metric.WARNINGS;

import dev.offload.benchmarks.client.Request;
import dev.offload.benchmarks.process.ServerProcess;
import dev.offload.benchmarks.process.ThreadClocks;
import dev.offload.benchmarks.process.Variant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/** What the starter does to a service as a whole. */
final class ServiceScenarios {

    private static final Pattern WARNING = Pattern.compile("\\b(WARN|ERROR)\\b");

    private ServiceScenarios() {}

    static Scenario idle() {
        return new Scenario(
                "idle",
                "A service that has answered requests and now gets none.",
                IDLE,
                List.of(idle(Variants.OFFLOAD, "/offload/item"), idle(Variants.CEILING, "/plain/item")),
                List.of(Target.atMost(0.5, IDLE.label + ": offload", samples -> samples.median("offload", IDLE))));
    }

    static Scenario startUp() {
        return new Scenario(
                "start-up",
                "From the start of the JVM until ready. offload-unused is the ceiling's application with the starter"
                        + " added; offload has annotated handlers, routes and a bean instead of hand-written ones.",
                START,
                List.of(startUp(Variants.CEILING), startUp(Variants.UNUSED), startUp(Variants.OFFLOAD)),
                List.of(
                        Target.ratioAtMost(1.03, START, "offload-unused", "ceiling"),
                        Target.ratioAtMost(1.03, START, "offload", "ceiling")));
    }

    static Scenario healthy() {
        return new Scenario(
                "healthy",
                "Ten minutes of full load on each interface in turn, from a new JVM's first request to its shutdown."
                        + " Fails on any warning or error in the log.",
                WARNINGS,
                List.of(Contender.alone("offload", ServiceScenarios::warnings)),
                List.of());
    }

    private static Contender idle(Variant variant, String path) {
        return new Contender(
                variant.name(),
                Set.of(variant),
                lab -> lab.warmUp(variant, Users.flatOut(Request.get(path), 16), false),
                round -> {
                    ThreadClocks clocks = ThreadClocks.all(round.lab().server(variant));
                    TimeUnit.NANOSECONDS.sleep(round.window(2));
                    return Map.of(IDLE, 100 * clocks.cores());
                });
    }

    private static Contender startUp(Variant variant) {
        return Contender.alone(variant.name(), round -> {
            ServerProcess server = round.lab().start(variant);
            try {
                new Sequence(Request.get("/plain/item"), 1, Metric.RATE).apply(server.port(), round);
                return Map.of(START, (double) server.startMillis());
            } finally {
                server.kill();
            }
        });
    }

    private static Map<Metric, Double> warnings(Round round) throws Exception {
        long answers = 0;
        long start = System.nanoTime();
        ServerProcess server = round.lab().start(Variants.OFFLOAD.named("healthy"));
        try (server) {
            do {
                for (InterfaceScenarios.Use use : InterfaceScenarios.USES) {
                    Load load = new Users(use.request().apply("/offload"), 64, 0, 0, round.quick() ? 0.5 : 2);
                    answers += load.apply(server.port(), round).answers();
                }
            } while (!round.quick() && System.nanoTime() - start < TimeUnit.MINUTES.toNanos(10));
        }
        double rate = answers * 1e9 / (System.nanoTime() - start);
        List<String> warnings = server.logLines(WARNING.asPredicate());
        if (!warnings.isEmpty()) {
            throw new IllegalStateException(
                    warnings.size() + " warnings in " + server.log() + ", the first:\n" + warnings.get(0));
        }
        return Map.of(WARNINGS, (double) warnings.size(), Metric.RATE, rate);
    }
}
