package dev.offload.detection.blockhound;

import static dev.offload.detection.blockhound.Checks.check;
import static dev.offload.detection.blockhound.Checks.dev;
import static dev.offload.detection.blockhound.Checks.findings;
import static dev.offload.detection.blockhound.Checks.report;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.summingLong;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpServer;
import dev.offload.support.App;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Tries each row of the manual's table on both detectors. */
final class DetectorTable {

    private static final Path MANUAL = Path.of("../docs/blockhound.md");

    /** {@code call} is BlockHound's name for what {@code Calls#method} does, or null if it misses it. */
    private record Row(String work, String method, String call) {}

    private static final List<Row> ROWS = List.of(
            new Row("A sleep", "sleep", "Thread#sleep"),
            new Row("A JDBC query to PostgreSQL", "postgres", "SocketInputStream#read"),
            new Row("A `RestClient` call", "restClient", "HttpURLConnection#getResponseCode"),
            new Row("A read from a `FileInputStream`", "fileStream", "FileInputStream#readAllBytes"),
            new Row("`Future.get` on unfinished work", "futureGet", "FutureTask#get"),
            new Row("A contended `ReentrantLock`", "lock", "ReentrantLock#lock"),
            new Row("A contended `synchronized` block", "monitor", null),
            new Row("A computation", "compute", null),
            new Row("A query to in-memory H2", "h2", null),
            new Row("`Files.readString`", "nioFile", null),
            new Row("A name lookup with `InetAddress`", "lookup", null),
            new Row("A blocking `toString` in a Logback argument", "logArgument", null));

    private DetectorTable() {}

    static void run(String postgresUrl) throws IOException {
        HttpServer remote = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        remote.createContext("/", exchange -> {
            exchange.sendResponseHeaders(204, -1);
            exchange.close();
        });
        remote.start();
        try (App app = dev().properties(
                        "postgres=" + postgresUrl,
                        "remote=http://127.0.0.1:" + remote.getAddress().getPort())
                .start()) {
            List<String> seen = new ArrayList<>();
            check("a call within the threshold is reported by BlockHound alone", () -> seen.add(briefCall(app)));
            ROWS.forEach(row -> check(
                    row.work() + " is " + (row.call() == null ? "missed" : "reported")
                            + " by BlockHound, never under @Blocking, and named by the watchdog",
                    () -> {
                        blockHound(app, row);
                        watchdog(app, row.method());
                        seen.add("| " + row.work() + " | " + (row.call() == null ? "misses" : "sees") + " | sees |");
                    }));
            check(
                    "the manual's table says the same",
                    () -> assertThat(Files.readAllLines(MANUAL))
                            .filteredOn(line -> line.matches(".*\\| (sees|misses) \\|"))
                            .isEqualTo(seen));
        } finally {
            remote.stop(0);
        }
    }

    private static void blockHound(App app, Row row) {
        Map<String, Long> before = counts(app);
        assertThat(app.get("/offloaded/" + row.method()).body()).startsWith("offload-default-");
        assertThat(counts(app)).as("findings under @Blocking").isEqualTo(before);
        assertThat(app.get("/loop/" + row.method()).body()).startsWith("reactor-http-");
        Map<String, Long> added = counts(app);
        added.entrySet().removeAll(before.entrySet());
        if (row.call() == null) {
            assertThat(added).isEmpty();
        } else {
            String culprit = " in Calls#" + row.method();
            assertThat(added.keySet()).contains(row.call() + culprit).allMatch(found -> found.endsWith(culprit));
        }
    }

    private static Map<String, Long> counts(App app) {
        return report(app).findings().stream()
                .collect(groupingBy(Checks::describe, HashMap::new, summingLong(Finding::count)));
    }

    private static String briefCall(App app) {
        app.get("/loop/compute");
        await().until(() -> {
            long before = stalls(app, "sleep");
            app.get("/loop/sleep");
            // By the time this stall is metered, an earlier one would be too.
            watchdog(app, "compute");
            return stalls(app, "sleep") == before;
        });
        assertThat(findings(app)).containsExactly("Thread#sleep in Calls#sleep");
        return "| A blocking call that ends within the threshold | sees | misses |";
    }

    /** Asks again if need be: on a starved machine a stall can rightly be put down to a pause. */
    private static void watchdog(App app, String method) {
        long before = stalls(app, method);
        await().until(() -> {
            if (stalls(app, method) > before) {
                return true;
            }
            app.get("/loop/" + method + "?millis=300");
            return false;
        });
    }

    private static long stalls(App app, String method) {
        return app
                .bean(MeterRegistry.class)
                .find("offload.eventloop.stalls")
                .tag("culprit", "Calls#" + method)
                .timers()
                .stream()
                .mapToLong(Timer::count)
                .sum();
    }
}
