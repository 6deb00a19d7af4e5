package dev.offload.benchmarks.harness;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Draws a panel for each scenario with gnuplot: a bar for each median, and a line from lowest to highest. */
final class Plot {

    private static final int OURS = 0x2a78d6;
    private static final int PEERS = 0xb4b8bf;
    private static final Pattern IS_OURS = Pattern.compile("offload.*|call|annotation");

    private Plot() {}

    static void draw(Map<Scenario, Samples> results, Path svg) throws IOException, InterruptedException {
        int columns = Math.min(3, results.size());
        int rows = (results.size() + columns - 1) / columns;
        StringBuilder script = new StringBuilder("""
                set terminal svg size %d,%d font 'sans-serif,11' background 'white' noenhanced
                set multiplot layout %d,%d
                unset key; unset xtics; set border 2; set ytics scale 0 nomirror; set style fill solid noborder
                set lmargin 22
                """.formatted(columns * 440, rows * 180, rows, columns));
        results.forEach((scenario, samples) -> script.append(panel(scenario, samples)));
        Process gnuplot = new ProcessBuilder("gnuplot")
                .redirectOutput(svg.toFile())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        try (OutputStream input = gnuplot.getOutputStream()) {
            input.write((script + "unset multiplot\n").getBytes(StandardCharsets.UTF_8));
        }
        if (gnuplot.waitFor() != 0) {
            throw new IllegalStateException("gnuplot could not draw " + svg);
        }
    }

    private static String panel(Scenario scenario, Samples samples) {
        StringBuilder data = new StringBuilder();
        double longest = 0;
        for (String contender : samples.figures().keySet()) {
            List<Double> values = samples.values(contender, scenario.headline());
            double median = Samples.quantile(values, 0.5);
            double highest = Samples.quantile(values, 1);
            longest = Math.max(longest, highest);
            int colour = IS_OURS.matcher(contender).matches() ? OURS : PEERS;
            data.append("%s %s %s %s %s \"%s\"\n"
                    .formatted(contender, median, Samples.quantile(values, 0), highest, colour, Report.number(median)));
        }
        String block = "$" + scenario.name().replace('-', '_');
        return """
                %1$s << END
                %2$sEND
                set title '%3$s: %4$s'; set xrange [0:%5$s]; set yrange [%6$s:-0.6]
                plot %1$s using 2:0:(0):2:($0-0.3):($0+0.3):5:ytic(1) with boxxyerror lc rgb variable, \\
                  %1$s using 3:0:($4-$3):(0) with vectors nohead lc 'black', \\
                  %1$s using 4:0:6 with labels left offset 0.5,0
                """.formatted(
                        block,
                        data,
                        scenario.name(),
                        scenario.headline().label,
                        longest == 0 ? 1 : longest * 1.35,
                        samples.figures().size() - 0.4);
    }
}
