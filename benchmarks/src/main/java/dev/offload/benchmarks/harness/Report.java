package dev.offload.benchmarks.harness;

import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Markdown for a scenario's samples. */
final class Report {

    private Report() {}

    static String section(Scenario scenario, Samples samples) {
        Set<Metric> metrics = EnumSet.noneOf(Metric.class);
        samples.figures().values().forEach(figures -> metrics.addAll(figures.keySet()));
        StringBuilder text = new StringBuilder("## " + scenario.name() + "\n\n" + scenario.description() + "\n\n");
        text.append(
                header(Stream.concat(Stream.of("Contender"), metrics.stream().map(metric -> metric.label))
                        .toList()));
        int rounds = 0;
        for (String contender : samples.figures().keySet()) {
            rounds = samples.values(contender, scenario.headline()).size();
            text.append(row(Stream.concat(
                            Stream.of(contender),
                            metrics.stream().map(metric -> spread(samples.values(contender, metric))))
                    .toList()));
        }
        if (!scenario.targets().isEmpty()) {
            text.append('\n').append(header(List.of("Figure", "Measured", "Target", "Verdict")));
        }
        for (Target target : scenario.targets()) {
            List<Double> values = IntStream.range(0, rounds)
                    .mapToObj(round -> target.figure().applyAsDouble(samples.round(round)))
                    .toList();
            String bound = (target.isFloor() ? "at least " : "at most ") + number(target.bound());
            text.append(
                    row(List.of(target.text(), spread(values), bound, target.verdict(Samples.quantile(values, 0.5)))));
        }
        return text
                + "\nMedian (lowest to highest). Rounds: %d, at %s. %s.\n\n"
                        .formatted(rounds, samples.measured(), samples.machine());
    }

    static String number(double value) {
        if (!Double.isFinite(value)) {
            return Double.isNaN(value) ? "-" : "∞";
        }
        double size = Math.abs(value);
        return String.format(Locale.ROOT, size >= 1_000 ? "%,.0f" : size >= 10 ? "%.1f" : "%.3f", value);
    }

    private static String spread(List<Double> values) {
        if (values.size() == 1) {
            return number(values.get(0));
        }
        return "%s (%s to %s)"
                .formatted(
                        number(Samples.quantile(values, 0.5)),
                        number(Samples.quantile(values, 0)),
                        number(Samples.quantile(values, 1)));
    }

    private static String header(List<String> cells) {
        return row(cells) + "|---".repeat(cells.size()) + "|\n";
    }

    private static String row(List<String> cells) {
        return "| " + String.join(" | ", cells) + " |\n";
    }
}
