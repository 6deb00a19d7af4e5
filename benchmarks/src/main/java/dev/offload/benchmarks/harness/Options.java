package dev.offload.benchmarks.harness;

import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The command line. */
final class Options {

    static final String USAGE = """
            Usage: benchmarks/run [option...] [scenario...]
                   benchmarks/run --serve SERVER [--jvm FLAG]...
                   benchmarks/run --report [scenario...]

            Runs the scenarios named, or all but 'healthy'. The start of a name, such as 'rows' or
            'api', stands for all that share it. A wrong answer fails the run; a missed target does not.

              --quick         each scenario once and briefly, to see that it works
              --rounds N      rounds for each contender (5)
              --stretch X     make each round X times as long (1)
              --warm-up S     a new server's longest warm-up in seconds (20): half of it if its handlers wait,
                              and an eighth for each later load. It ends sooner once the JIT is quiet
              --only A,B      only these contenders
              --jvm FLAG      add a flag to each JVM under test; may be repeated
              --serve SERVER  run one server until Ctrl-C, for a profiler
              --report        redraw the report and the plot from the latest result of these scenarios, or of all

            Results, report.md and plot.svg go to benchmarks/target/results, or with --quick, --only or
            --jvm to benchmarks/target/trials. Logs go to benchmarks/target/logs.
            Needs Linux, wrk and gnuplot.
            """;

    final List<String> scenarios = new ArrayList<>();
    final List<String> jvmFlags = new ArrayList<>();
    final Set<String> only = new HashSet<>();
    boolean help;
    boolean quick;
    boolean reportOnly;
    int rounds = 5;
    int warmUpSeconds = 20;
    double stretch = 1;

    @Nullable
    String serve;

    Options(String... args) {
        Queue<String> words = new ArrayDeque<>(List.of(args));
        while (!words.isEmpty()) {
            String word = words.remove();
            switch (word) {
                case "--help", "-h" -> help = true;
                case "--quick" -> quick = true;
                case "--report" -> reportOnly = true;
                case "--rounds" -> rounds = (int) Math.ceil(positive(word, words));
                case "--stretch" -> stretch = positive(word, words);
                case "--warm-up" -> warmUpSeconds = (int) Math.ceil(positive(word, words));
                case "--only" -> only.addAll(List.of(value(word, words).split(",", -1)));
                case "--jvm" -> jvmFlags.add(value(word, words));
                case "--serve" -> serve = value(word, words);
                default -> scenarios.add(word);
            }
        }
    }

    /** Runs that are not comparable with a full one must not replace its results. */
    Path folder() {
        return Path.of(quick || !only.isEmpty() || !jvmFlags.isEmpty() ? "trials" : "results");
    }

    private static String value(String option, Queue<String> words) {
        if (words.isEmpty()) {
            throw new IllegalArgumentException(option + " needs a value.");
        }
        return words.remove();
    }

    private static double positive(String option, Queue<String> words) {
        String value = value(option, words);
        if (!value.matches("\\d+(\\.\\d+)?") || Double.parseDouble(value) == 0) {
            throw new IllegalArgumentException(option + " needs a positive number, not '" + value + "'.");
        }
        return Double.parseDouble(value);
    }
}
