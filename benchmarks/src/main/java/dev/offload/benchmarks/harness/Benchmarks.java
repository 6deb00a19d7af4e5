package dev.offload.benchmarks.harness;

import dev.offload.benchmarks.client.Body;
import dev.offload.benchmarks.process.ServerProcess;
import dev.offload.benchmarks.process.Variant;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The command {@code benchmarks/run}. */
public final class Benchmarks {

    private final Scenario healthy = ServiceScenarios.healthy();
    private final List<Scenario> all = Stream.of(
                    Stream.of(
                            ThroughputScenarios.trivial(),
                            ThroughputScenarios.unannotated(),
                            ServiceScenarios.idle(),
                            ThroughputScenarios.virtual(),
                            WaitingScenarios.manyUsers()),
                    InterfaceScenarios.all(),
                    Arrays.stream(Body.Format.values())
                            .flatMap(format -> Stream.of(
                                    ThroughputScenarios.rows("1k", 1_000, 16, format),
                                    ThroughputScenarios.rows("1", 1, 64, format),
                                    ThroughputScenarios.millionRows(format),
                                    WaitingScenarios.firstRow(format))),
                    Stream.of(
                            WaitingScenarios.users(),
                            WaitingScenarios.mixed(),
                            WaitingScenarios.isolation(),
                            WaitingScenarios.giveUp(),
                            WaitingScenarios.afterClient(),
                            WaitingScenarios.fanOut(),
                            MicroScenarios.scheduler("one", 1),
                            MicroScenarios.scheduler("many", 8),
                            MicroScenarios.calls(),
                            ServiceScenarios.startUp(),
                            healthy))
            .flatMap(Function.identity())
            .toList();
    private final Options options;

    private Benchmarks(Options options) {
        this.options = options;
    }

    public static void main(String[] args) throws Exception {
        try {
            System.exit(new Benchmarks(new Options(args)).run() ? 0 : 1);
        } catch (IllegalArgumentException e) {
            System.err.println(e.getMessage() + " See benchmarks/run --help.");
            System.exit(2);
        }
    }

    private boolean run() throws Exception {
        if (options.help) {
            System.out.println(
                    Options.USAGE + "\nServers: " + String.join(", ", servers().keySet()) + "\n\nScenarios:");
            all.forEach(each -> System.out.printf("  %-19s %s%n", each.name(), each.description()));
            return true;
        }
        if (options.serve != null) {
            serve(options.serve);
            return true;
        }
        Files.createDirectories(options.folder());
        List<String> failed = options.reportOnly ? List.of() : measure(chosen());
        report();
        if (!failed.isEmpty()) {
            System.err.println("FAILED: " + String.join(", ", failed));
        }
        return failed.isEmpty();
    }

    private List<Scenario> chosen() {
        for (String word : options.scenarios) {
            if (all.stream().noneMatch(each -> each.answersTo(word))) {
                throw new IllegalArgumentException("'" + word + "' is neither a scenario nor an option.");
            }
        }
        List<Scenario> chosen = all.stream()
                .filter(each -> options.scenarios.isEmpty()
                        ? !each.equals(healthy)
                        : options.scenarios.stream().anyMatch(each::answersTo))
                .map(each -> each.only(options.only))
                .filter(each -> !each.contenders().isEmpty())
                .toList();
        for (String name : options.only) {
            if (chosen.stream()
                    .flatMap(each -> each.contenders().stream())
                    .noneMatch(each -> each.name().equals(name))) {
                throw new IllegalArgumentException("These scenarios have no contender named '" + name + "'.");
            }
        }
        return chosen;
    }

    private List<String> measure(List<Scenario> chosen) throws IOException {
        List<String> failed = new ArrayList<>();
        try (Lab lab = new Lab(options)) {
            for (int i = 0; i < chosen.size(); i++) {
                Scenario scenario = chosen.get(i);
                long start = System.nanoTime();
                lab.retainOnly(
                        chosen.stream().skip(i).flatMap(Scenario::servers).collect(Collectors.toSet()));
                Files.deleteIfExists(file(scenario));
                try {
                    boolean once = options.quick || scenario.name().equals(healthy.name());
                    Samples samples = scenario.run(lab, once ? 1 : options.rounds);
                    samples.write(file(scenario));
                    System.out.print(Report.section(scenario, samples));
                } catch (Exception e) {
                    failed.add(scenario.name());
                    e.printStackTrace(System.err);
                }
                System.err.printf("%s took %.0f s%n%n", scenario.name(), (System.nanoTime() - start) / 1e9);
            }
        }
        return failed;
    }

    private void report() throws IOException, InterruptedException {
        Map<Scenario, Samples> results = new LinkedHashMap<>();
        (options.reportOnly && !options.scenarios.isEmpty() ? chosen() : all)
                .stream()
                        .filter(each -> Files.exists(file(each)))
                        .forEach(each -> results.put(each, Samples.read(file(each))));
        if (results.isEmpty()) {
            System.err.println("There are no results to report.");
            return;
        }
        Path folder = options.folder().toAbsolutePath();
        StringBuilder report = new StringBuilder("# Benchmarks\n\n![Medians and spreads](plot.svg)\n\n");
        for (Map.Entry<Scenario, Samples> result : results.entrySet()) {
            report.append(Report.section(result.getKey(), result.getValue()));
        }
        Files.writeString(folder.resolve("report.md"), report);
        Plot.draw(results, folder.resolve("plot.svg"));
        System.err.println("report.md and plot.svg are in " + folder);
    }

    private Path file(Scenario scenario) {
        return options.folder().resolve(scenario.name() + ".json");
    }

    private void serve(String name) throws IOException, InterruptedException {
        Variant variant = servers().get(name);
        if (variant == null) {
            throw new IllegalArgumentException("No server is named '" + name + "'.");
        }
        try (Lab lab = new Lab(options)) {
            ServerProcess server = lab.server(variant);
            System.out.printf("http://127.0.0.1:%d pid %d log %s%n", server.port(), server.pid(), server.log());
            server.awaitExit();
        }
    }

    private Map<String, Variant> servers() {
        Map<String, Variant> byName = new TreeMap<>();
        all.stream().flatMap(Scenario::servers).forEach(variant -> byName.put(variant.name(), variant));
        return byName;
    }
}
