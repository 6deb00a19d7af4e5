package dev.offload.benchmarks.races;

import java.util.ArrayList;
import java.util.List;
import org.openjdk.jcstress.Main;

/** The command {@code benchmarks/races}. */
public final class Races {

    private static final String USAGE = """
            Usage: benchmarks/races [--sanity] [REGEX]

            Runs the jcstress tests whose names match, or all, in about two minutes. Needs two cores.
            Exits with 1 if a call ends in a way that is not allowed. The report is in benchmarks/target/races-report.

              --sanity  each test for a moment only
            """;

    private Races() {}

    public static void main(String[] args) throws Exception {
        List<String> words = new ArrayList<>(List.of(args));
        boolean sanity = words.remove("--sanity");
        if (words.size() > 1 || words.stream().anyMatch(word -> word.startsWith("-"))) {
            System.out.print(USAGE);
            System.exit(words.contains("--help") ? 0 : 2);
        }
        if (Runtime.getRuntime().availableProcessors() < 2) {
            throw new IllegalStateException("With one core, jcstress would skip every test and pass.");
        }
        // Each sample starts a pool's threads, so strides are short, and the actors are not pinned: those threads
        // would inherit their one core.
        List<String> options = new ArrayList<>(List.of(
                "-f 1 -fsm 1 -sc false -af NONE -pth false -strideSize 4 -strideCount 4 -spinStyle THREAD_YIELD -r races-report"
                        .split(" ", -1)));
        options.addAll(List.of(
                "-jvmArgs", "-XX:+UseSerialGC", "-iters", sanity ? "1" : "5", "-time", sanity ? "100" : "1000"));
        if (!sanity) {
            options.add("-v");
        }
        words.forEach(pattern -> options.addAll(List.of("-t", pattern)));
        Main.main(options.toArray(String[]::new));
    }
}
