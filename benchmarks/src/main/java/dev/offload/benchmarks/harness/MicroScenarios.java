package dev.offload.benchmarks.harness;

import dev.offload.benchmarks.micro.CallBenchmark;
import dev.offload.benchmarks.micro.SchedulerBenchmark;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;

/** The JMH benchmarks. Each round of each contender is a fork of its own. */
final class MicroScenarios {

    private static final String ELASTIC = "boundedElastic";

    private MicroScenarios() {}

    static Scenario scheduler(String name, int callers) {
        return new Scenario(
                "jmh-scheduler-" + name,
                "Short tasks, %d at a time from each caller. Callers: %d.".formatted(SchedulerBenchmark.BATCH, callers),
                Metric.CALLS,
                Stream.of("offload", ELASTIC, "threadPoolExecutor")
                        .map(method -> fork(SchedulerBenchmark.class, method, callers))
                        .toList(),
                List.of(Target.ratioAtLeast(2, Metric.CALLS, "offload", ELASTIC)));
    }

    static Scenario calls() {
        return new Scenario(
                "jmh-call",
                "Monos, %d at a time: Offload.call, an annotated bean method, and subscribeOn with no context or meters."
                        .formatted(SchedulerBenchmark.BATCH),
                Metric.CALLS,
                Stream.of("call", "annotation", ELASTIC)
                        .map(method -> fork(CallBenchmark.class, method, 1))
                        .toList(),
                List.of(
                        Target.ratioAtLeast(1, Metric.CALLS, "call", ELASTIC),
                        Target.ratioAtLeast(1, Metric.CALLS, "annotation", ELASTIC)));
    }

    private static Contender fork(Class<?> benchmark, String method, int callers) {
        return Contender.alone(method, round -> {
            Path log =
                    Files.createDirectories(Path.of("logs")).resolve(benchmark.getSimpleName() + "-" + method + ".log");
            RunResult result = new Runner(new OptionsBuilder()
                            .include(Pattern.quote(benchmark.getName() + "." + method) + "$")
                            .threads(callers)
                            .forks(1)
                            .jvmArgs(round.lab().jvmFlags().toArray(String[]::new))
                            .warmupIterations(round.quick() ? 0 : 1)
                            .warmupTime(TimeValue.nanoseconds(round.window(1.2)))
                            .measurementIterations(1)
                            .measurementTime(TimeValue.nanoseconds(round.window(0.5)))
                            .addProfiler(GCProfiler.class)
                            .shouldFailOnError(true)
                            .output(log.toString())
                            .build())
                    .runSingle();
            return Map.of(
                    Metric.CALLS,
                    result.getPrimaryResult().getScore(),
                    Metric.ALLOCATION,
                    Objects.requireNonNull(result.getSecondaryResults().get("gc.alloc.rate.norm"))
                            .getScore());
        });
    }
}
