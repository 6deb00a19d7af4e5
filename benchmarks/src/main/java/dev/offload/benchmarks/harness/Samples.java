package dev.offload.benchmarks.harness;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.springframework.boot.SpringBootVersion;
import tools.jackson.databind.json.JsonMapper;

/** What each contender measured in each round of a scenario, and where and when. This is what a result file holds. */
record Samples(String measured, String machine, Map<String, Map<Metric, List<Double>>> figures) {

    private static final JsonMapper JSON = new JsonMapper();

    static Samples startingNow() throws IOException {
        String model;
        try (Stream<String> lines = Files.lines(Path.of("/proc/cpuinfo"))) {
            model = lines.filter(line -> line.startsWith("model name"))
                    .map(line -> line.substring(line.indexOf(':') + 1).strip())
                    .findFirst()
                    .orElse(System.getProperty("os.arch"));
        }
        var system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
        String machine = "%d cores (%s), shared by server and load; %d GB; Java %s; Spring Boot %s"
                .formatted(
                        system.getAvailableProcessors(),
                        model,
                        system.getTotalMemorySize() >> 30,
                        System.getProperty("java.version"),
                        SpringBootVersion.getVersion());
        return new Samples(Instant.now().truncatedTo(ChronoUnit.SECONDS).toString(), machine, new LinkedHashMap<>());
    }

    static Samples read(Path file) {
        return JSON.readValue(file, Samples.class);
    }

    void write(Path file) {
        JSON.writeValue(file, this);
    }

    void add(String contender, Map<Metric, Double> round) {
        round.forEach((metric, value) -> figures.computeIfAbsent(contender, name -> new EnumMap<>(Metric.class))
                .computeIfAbsent(metric, key -> new ArrayList<>())
                .add(value));
    }

    List<Double> values(String contender, Metric metric) {
        return figures.getOrDefault(contender, Map.of()).getOrDefault(metric, List.of());
    }

    /** The samples of one round alone, counted from 0. */
    Samples round(int index) {
        Samples one = new Samples(measured, machine, new LinkedHashMap<>());
        figures.forEach((contender, metrics) ->
                metrics.forEach((metric, values) -> one.add(contender, Map.of(metric, values.get(index)))));
        return one;
    }

    double median(String contender, Metric metric) {
        return quantile(values(contender, metric), 0.5);
    }

    /** Interpolates between neighbours. NaN if there are no values. */
    static double quantile(List<Double> values, double share) {
        if (values.isEmpty()) {
            return Double.NaN;
        }
        List<Double> sorted = values.stream().sorted().toList();
        double place = share * (sorted.size() - 1);
        double below = sorted.get((int) place);
        return below + (sorted.get((int) Math.ceil(place)) - below) * (place % 1);
    }
}
