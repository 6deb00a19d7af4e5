package dev.offload.detection.blockhound;

import static dev.offload.detection.blockhound.Contexts.dev;
import static dev.offload.detection.blockhound.Contexts.report;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.summingLong;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.offload.detection.findings.Finding;
import dev.offload.support.App;
import dev.offload.support.Postgres;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.security.Security;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Tries each row of the manual's table on the detector that this JVM runs. */
abstract class DetectorTable {

    /** Each detector's name for what {@code Calls#method} does, or null if it misses it. */
    record Row(String work, String method, String blockHound, String flightRecorder) {
        Row(String work, String method, String both) {
            this(work, method, both, both);
        }
    }

    static final List<Row> ROWS = List.of(
            new Row("A sleep", "sleep", "Thread#sleep"),
            new Row("Taking a JDBC connection, also to in-memory H2", "connect", "DriverManager#getConnection"),
            new Row("A JDBC query to PostgreSQL", "postgres", "SocketInputStream#read"),
            new Row("A `RestClient` call", "restClient", "HttpURLConnection#getResponseCode"),
            new Row("A read from a `FileInputStream`", "fileStream", "FileInputStream#readAllBytes", "File#read"),
            new Row("`Future.get` on unfinished work", "futureGet", "FutureTask#get"),
            new Row("A contended `ReentrantLock`", "lock", "ReentrantLock#lock"),
            new Row("A contended `synchronized` block", "monitor", null, "synchronized"),
            new Row("`Files.readString`", "nioFile", null, "Files#readString"),
            new Row("A computation", "compute", null),
            new Row("A query on an open connection to in-memory H2", "h2", null),
            new Row("A name lookup with `InetAddress`", "lookup", null),
            new Row("A blocking `toString` in a Logback argument", "logArgument", null));

    private static HttpServer remote;
    static App app;

    abstract String expectedCall(Row row);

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
    void theDetectorSeesOrMissesTheWorkAndNeverReportsItUnderBlocking(Row row) {
        Map<String, Long> before = counts();
        assertThat(app.get("/offloaded/" + row.method()).body()).startsWith("offload-default-");
        assertThat(counts()).as("findings under @Blocking").isEqualTo(before);

        assertThat(app.get("/loop/" + row.method()).body()).startsWith("reactor-http-");

        Map<String, Long> added = counts();
        added.entrySet().removeAll(before.entrySet());
        if (expectedCall(row) == null) {
            assertThat(added).isEmpty();
        } else {
            String culprit = " in Calls#" + row.method();
            assertThat(added.keySet()).contains(expectedCall(row) + culprit).allMatch(found -> found.endsWith(culprit));
        }
    }

    static Map<String, Long> counts() {
        return report(app).findings().stream()
                .collect(groupingBy(Contexts::describe, HashMap::new, summingLong(Finding::count)));
    }
}
