package dev.offload.benchmarks.soak;

import dev.offload.benchmarks.process.ServerProcess;
import dev.offload.benchmarks.process.Variant;
import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.json.JsonMapper;

/** The command {@code benchmarks/soak}. */
public final class Soak {

    private static final String USAGE = """
            Usage: benchmarks/soak [REQUESTS] [--control | --by-hand] [--trace]

            Sends REQUESTS (1000000; from 10000 to 5000000) at up to ten times capacity, with disconnects,
            late bodies, streams and errors, to a server with a 256 MB heap and paranoid leak detection.
            Exits with 1 unless the counts add up, nothing leaks, and heap and threads are flat.

              --control  the same requests to handlers on the loop, without the starter and without their wait
              --by-hand  as --control, but streams wait under subscribeOn on a bounded elastic scheduler
              --trace    have Netty record where each buffer was last used; this is several times slower
            """;
    private static final int LEGS = 9;

    private Soak() {}

    public static void main(String[] args) throws Exception {
        List<String> words = new ArrayList<>(List.of(args));
        Class<?> handlers = words.remove("--control")
                ? SoakHandlers.class
                : words.remove("--by-hand") ? HandMadeSoakHandlers.class : OffloadedSoakHandlers.class;
        boolean trace = words.remove("--trace");
        String count = words.isEmpty() ? "1000000" : String.join(" ", words);
        if (!count.matches("[1-9]\\d{4,6}") || Integer.parseInt(count) > 5_000_000) {
            System.out.print(USAGE);
            System.exit(count.equals("--help") ? 0 : 2);
        }
        System.exit(run(Integer.parseInt(count), handlers, trace) ? 0 : 1);
    }

    private static boolean run(int requests, Class<?> handlers, boolean trace) throws Exception {
        boolean control = handlers != OffloadedSoakHandlers.class;
        Traffic traffic = new Traffic(requests, control ? 0 : Traffic.WORK_MILLIS);
        List<Vitals> readings = new ArrayList<>();
        ServerProcess server = new ServerProcess(
                (control ? Variant.webFlux("soak-control", Ledger.class, handlers) : offloaded())
                        .with("soak.requests=" + requests),
                List.of(
                        "-Xmx256m",
                        "-XX:+ExitOnOutOfMemoryError",
                        "-Dio.netty.leakDetection.level=paranoid",
                        "-Dio.netty.leakDetection.targetRecords=" + (trace ? 4 : 0)));
        Audit audit;
        try (server) {
            long start = System.nanoTime();
            for (int leg = 1; leg <= LEGS; leg++) {
                int sent = (int) ((long) requests * leg / LEGS);
                traffic.sendUpTo(sent, server.port());
                readings.add(atRest(server, control));
                System.out.printf(
                        "%,d requests after %.0f s, and %.0f s of server CPU%n",
                        sent, (System.nanoTime() - start) / 1e9, server.cpuNanos() / 1e9);
            }
            audit = new Audit(traffic, get(server, "/ledger"));
        }
        System.out.printf(
                "Peak: %,d requests in a second, for a capacity of %d. Log: %s%n",
                traffic.peakRate(), Traffic.CAPACITY, server.log());
        audit.requests();
        if (!control) {
            audit.meters(readings.get(LEGS - 1));
        }
        audit.vitals(readings);
        audit.none("leaked buffers", server.logLines(line -> line.contains("LEAK:")));
        audit.none("buffers released twice", server.logLines(line -> line.contains("IllegalReferenceCountException")));
        return audit.passed();
    }

    private static Variant offloaded() {
        return Variant.webFlux("soak", Ledger.class, OffloadedSoakHandlers.class)
                .withStarter()
                .with(
                        "offload.schedulers.default.max-concurrency=" + Traffic.THREADS * 4 / 5,
                        "offload.schedulers.default.queue-capacity=48",
                        "offload.schedulers.default.max-queue-wait=100ms",
                        "offload.schedulers.direct.max-concurrency=" + Traffic.THREADS / 5,
                        "offload.schedulers.direct.queue-capacity=12",
                        "offload.schedulers.direct.max-queue-wait=100ms");
    }

    /** Work may outlive its client for a moment. If it takes longer, the audit sees it. */
    private static Vitals atRest(ServerProcess server, boolean control) throws IOException, InterruptedException {
        Vitals vitals;
        int tries = 0;
        do {
            Thread.sleep(200);
            vitals = JsonMapper.shared().readValue(get(server, "/vitals"), Vitals.class);
        } while ((vitals.openRequests() > 0 || (!control && vitals.sum("offload.scheduler.active") > 0))
                && ++tries < 10);
        return vitals;
    }

    private static byte[] get(ServerProcess server, String path) throws IOException {
        var connection =
                URI.create("http://127.0.0.1:" + server.port() + path).toURL().openConnection(Proxy.NO_PROXY);
        connection.setReadTimeout(60_000);
        try (InputStream body = connection.getInputStream()) {
            return body.readAllBytes();
        }
    }
}
