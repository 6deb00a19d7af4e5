package dev.offload.blockhound;

import static dev.offload.blockhound.Checks.check;
import static dev.offload.blockhound.Checks.dev;
import static dev.offload.blockhound.Checks.findings;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.offload.support.App;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;

/** Tries each row of the manual's table on both detectors. */
final class DetectorTable {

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
            ROWS.forEach(row -> check(
                    row.work() + " is " + (row.call() == null ? "missed" : "reported") + " by BlockHound",
                    () -> blockHound(app, row)));
        } finally {
            remote.stop(0);
        }
    }

    private static void blockHound(App app, Row row) {
        List<String> before = findings(app);
        assertThat(app.get("/loop/" + row.method()).body()).startsWith("reactor-http-");
        List<String> added =
                findings(app).stream().filter(found -> !before.contains(found)).toList();
        if (row.call() == null) {
            assertThat(added).isEmpty();
        } else {
            String culprit = " in Calls#" + row.method();
            assertThat(added).contains(row.call() + culprit).allMatch(found -> found.endsWith(culprit));
        }
    }
}
