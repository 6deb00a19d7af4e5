package dev.offload.benchmarks.harness;

import dev.offload.benchmarks.process.ServerProcess;
import dev.offload.benchmarks.process.ThreadClocks;
import dev.offload.benchmarks.process.Variant;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** One row of a scenario's table. {@code servers} are those that it wants kept running. */
record Contender(String name, Set<Variant> servers, WarmUp warmUp, Trial trial) {

    interface WarmUp {
        void run(Lab lab) throws Exception;
    }

    interface Trial {
        Map<Metric, Double> run(Round round) throws Exception;
    }

    /** One that brings its own JVM to each round. */
    static Contender alone(String name, Trial trial) {
        return new Contender(name, Set.of(), lab -> {}, trial);
    }

    /** One whose load is bound by CPU, and so is its own warm-up. */
    static Contender busy(Variant variant, Load load) {
        return busy(variant, load, load);
    }

    static Contender busy(Variant variant, Load load, Load warmUp) {
        return new Contender(variant.name(), Set.of(variant), lab -> lab.warmUp(variant, warmUp, true), round -> {
            ThreadClocks compilers = ThreadClocks.compilers(round.lab().server(variant));
            Map<Metric, Double> figures = new EnumMap<>(on(variant, load).run(round));
            figures.put(Metric.COMPILING, 100 * compilers.cores());
            return figures;
        });
    }

    /** One whose load mostly waits. It is warmed up with a request that does not. */
    static Contender waiting(Variant variant, Load load, Load warmUp) {
        return new Contender(
                variant.name(), Set.of(variant), lab -> lab.warmUp(variant, warmUp, false), on(variant, load));
    }

    Contender named(String other) {
        return new Contender(other, servers, warmUp, trial);
    }

    Contender needing(Variant other) {
        Set<Variant> all = new HashSet<>(servers);
        all.add(other);
        return new Contender(name, all, warmUp, trial);
    }

    private static Trial on(Variant variant, Load load) {
        return round -> {
            ServerProcess server = round.lab().server(variant);
            long before = server.cpuNanos();
            Load.Result result = load.apply(server.port(), round);
            Map<Metric, Double> figures = new EnumMap<>(result.figures());
            if (!figures.containsKey(Metric.FIRST_ROW)) {
                figures.put(Metric.CPU, (server.cpuNanos() - before) / 1e3 / Math.max(1, result.answers()));
            }
            return figures;
        };
    }
}
