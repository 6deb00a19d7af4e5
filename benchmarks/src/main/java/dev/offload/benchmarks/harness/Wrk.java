package dev.offload.benchmarks.harness;

import dev.offload.benchmarks.client.Request;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Load from wrk. It sees statuses and sizes only, so one answer is first checked byte by byte. */
record Wrk(Request request, int connections, int seconds) implements Load {

    private static final Pattern TOTALS = Pattern.compile("TOTALS (\\d+) (\\d+) (\\d+) (\\d+)");

    @Override
    public Result apply(int port, Round round) throws Exception {
        new Sequence(request, 1, Metric.RATE).apply(port, round);
        Process wrk = new ProcessBuilder(
                        "wrk",
                        "--threads=1",
                        "--connections=" + connections,
                        "--duration=" + Math.max(1, TimeUnit.NANOSECONDS.toSeconds(round.window(seconds))),
                        "--timeout=30",
                        "--script=classes/summary.lua",
                        "--header=Accept: " + request.expected.format.mediaType,
                        "http://127.0.0.1:" + port + request.path)
                .redirectErrorStream(true)
                .start();
        String output = new String(wrk.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        Matcher totals = TOTALS.matcher(output);
        if (wrk.waitFor() != 0 || !totals.find()) {
            throw new IllegalStateException("wrk failed:\n" + output);
        }
        long answers = Long.parseLong(totals.group(1));
        if (Long.parseLong(totals.group(4)) > 0
                || Long.parseLong(totals.group(3)) < answers * request.expected.length()) {
            throw new IllegalStateException("wrk met errors or short answers:\n" + output);
        }
        return new Result(answers + 1, Map.of(Metric.RATE, answers * 1e6 / Long.parseLong(totals.group(2))));
    }
}
