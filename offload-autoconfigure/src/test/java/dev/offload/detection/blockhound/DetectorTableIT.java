package dev.offload.detection.blockhound;

import static dev.offload.detection.blockhound.Contexts.dev;
import static dev.offload.detection.blockhound.Contexts.report;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.summingLong;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpServer;
import dev.offload.detection.findings.Finding;
import dev.offload.support.App;
import dev.offload.support.Docs;
import dev.offload.support.Meters;
import dev.offload.support.Postgres;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.security.Security;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Tries each row of the manual's table on both detectors. */
@Tag("blockhound")
class DetectorTableIT {

    /** {@code call} is BlockHound's name for what {@code Calls#method} does, or null if it misses it. */
    record Row(String work, String method, String call) {}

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

    private static HttpServer remote;
    private static App app;

    @BeforeAll
    static void start() throws IOException {
        // A cached name would not be looked up again.
        Security.setProperty("networkaddress.cache.ttl", "0");
        String postgres = Postgres.url();
        remote = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        remote.createContext("/", exchange -> {
            exchange.sendResponseHeaders(204, -1);
            exchange.close();
        });
        remote.start();
        app = dev().properties(
                        "postgres=" + postgres,
                        "remote=http://127.0.0.1:" + remote.getAddress().getPort())
                .start();
    }

    @AfterAll
    static void stop() {
        if (app != null) {
            app.close();
            remote.stop(0);
        }
    }

    static List<Row> rows() {
        return ROWS;
    }

    @ParameterizedTest
    @MethodSource("rows")
    void blockHoundSeesOrMissesTheWorkAndNeverReportsItUnderBlocking(Row row) {
        Map<String, Long> before = counts();
        assertThat(app.get("/offloaded/" + row.method()).body()).startsWith("offload-default-");
        assertThat(counts()).as("findings under @Blocking").isEqualTo(before);

        assertThat(app.get("/loop/" + row.method()).body()).startsWith("reactor-http-");

        Map<String, Long> added = counts();
        added.entrySet().removeAll(before.entrySet());
        if (row.call() == null) {
            assertThat(added).isEmpty();
        } else {
            String culprit = " in Calls#" + row.method();
            assertThat(added.keySet()).contains(row.call() + culprit).allMatch(found -> found.endsWith(culprit));
        }
    }

    @ParameterizedTest
    @MethodSource("rows")
    void theWatchdogNamesTheWork(Row row) {
        stallUntilMetered(row.method());
    }

    @Test
    void onlyBlockHoundSeesACallThatEndsWithinTheThreshold() {
        long found = counts().getOrDefault("Thread#sleep in Calls#sleep", 0L);
        // An earlier test's last stall may not be metered yet. Once this one is, it is too.
        stallUntilMetered("compute");
        double stalls = stalls("sleep");

        app.get("/loop/sleep");
        stallUntilMetered("compute");

        assertThat(stalls("sleep")).isEqualTo(stalls);
        assertThat(counts()).containsEntry("Thread#sleep in Calls#sleep", found + 1);
    }

    @Test
    void theManualsTableSaysTheSame() {
        List<List<String>> expected = new ArrayList<>();
        expected.add(List.of("A blocking call that ends within the threshold", "sees", "misses"));
        ROWS.forEach(row ->
                expected.add(List.of(row.work().replace("`", ""), row.call() == null ? "misses" : "sees", "sees")));

        assertThat(Docs.rows("blockhound.md", ""))
                .filteredOn(cells -> cells.contains("sees") || cells.contains("misses"))
                .isEqualTo(expected);
    }

    private static Map<String, Long> counts() {
        return report(app).findings().stream()
                .collect(groupingBy(Contexts::describe, HashMap::new, summingLong(Finding::count)));
    }

    /** Asks again if need be: on a starved machine a stall can rightly be put down to a pause. */
    private static void stallUntilMetered(String method) {
        double before = stalls(method);
        await().atMost(App.DEADLINE).until(() -> {
            if (stalls(method) > before) {
                return true;
            }
            app.get("/loop/" + method + "?millis=300");
            return false;
        });
    }

    private static double stalls(String method) {
        return Meters.read(app, "offload.eventloop.stalls", "culprit", "Calls#" + method);
    }
}
