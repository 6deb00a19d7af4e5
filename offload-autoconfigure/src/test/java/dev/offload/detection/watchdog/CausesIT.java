package dev.offload.detection.watchdog;

import static dev.offload.detection.watchdog.Stalls.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.stalls.Stalling;
import dev.offload.support.App;
import dev.offload.support.Postgres;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Each cause, from a request to the log and the scrape. */
class CausesIT {

    private static App app;
    private static Stalling handlers;
    private static Watchdog watchdog;
    private static WatchdogLog log;

    @BeforeAll
    static void start() {
        app = App.webFlux(Stalling.class).start();
        handlers = app.bean(Stalling.class);
        watchdog = app.bean(Watchdog.class);
        log = new WatchdogLog();
        app.get("/ok");
    }

    @AfterAll
    static void stop() {
        handlers.release.release(100);
        log.close();
        app.close();
    }

    @Test
    void aSocketReadFromPostgresIsIoInTheHandlerNotInTheDriver() throws Exception {
        try (Connection blocker = DriverManager.getConnection(Postgres.url());
                Connection connection = DriverManager.getConnection(Postgres.url())) {
            execute(connection, "select pg_advisory_xact_lock(1)");
            execute(blocker, "select pg_advisory_lock(1)");
            handlers.database = connection;

            String warning =
                    stall("/query", "Stalling#query", "io", () -> execute(blocker, "select pg_advisory_unlock(1)"));

            assertThat(warning.lines().toList().get(2)).matches("\tat sun\\.nio\\.ch\\..*\\(Native Method\\)");
            assertThat(warning).contains("org.postgresql").doesNotContain("io.netty");
        }
    }

    @Test
    void aContendedMonitorNamesItsHolder() throws Exception {
        hold("importer\nforged line", handlers::holdMonitor);

        assertThat(stall("/monitor", "Stalling#enterMonitor", "lock", CausesIT::release))
                .contains("held by thread \"importer?forged line\", in Stalling#holdMonitor (Stalling.java:");
    }

    @Test
    void aContendedReentrantLockNamesItsHolder() throws Exception {
        hold("importer", handlers::holdLock);

        assertThat(stall("/lock", "Stalling#takeLock", "lock", CausesIT::release))
                .contains("held by thread \"importer\", in Stalling#holdLock (Stalling.java:");
    }

    @Test
    void aWaitIsLoggedWithItsPlaceAndTheFixWhileItLasts() throws Exception {
        assertThat(stall("/await", "Stalling#await", "wait", CausesIT::release))
                .containsPattern("^WARN reactor-http-\\w+-\\d+ has been stalled for \\d+ ms \\(wait\\)"
                        + " in Stalling#await \\(Stalling.java:\\d+\\)\\.\n")
                .contains("@Blocking", "Offload.call");
    }

    @Test
    void aSleepIsAWait() {
        app.get("/sleep?millis=600");

        assertThat(Stalls.ended(watchdog, "Stalling#sleep", "wait").stack().get(0))
                .contains("java.lang.Thread.sleep");
    }

    @Test
    void aBusyLoopIsCpu() throws Exception {
        stall("/spin", "Stalling#spin", "cpu", CausesIT::release);
    }

    @Test
    void slowClassInitialisationIsMeteredWithoutAWarning() {
        app.get("/initialise");

        eventually().until(() -> count("Stalling#sleep", "warmup") == 1);
        assertThat(log.containing("SlowTable")).isEmpty();
    }

    @Test
    void blockingOnTheParallelSchedulerIsNamed() throws Exception {
        assertThat(stall("/delayed", "Stalling#delayed", "wait", CausesIT::release))
                .startsWith("WARN parallel-");
        eventually()
                .until(() -> app.get("/actuator/prometheus")
                        .body()
                        .contains("offload_eventloop_lag_seconds_bucket{group=\"parallel\",le=\"0.1\"}"));
    }

    /** Holds the loop until the warning is out, and returns the warning once the stall has been counted. */
    private static String stall(String path, String culprit, String cause, Callable<?> end) throws Exception {
        var response = app.getAsync(path);
        String warning;
        try {
            warning = log.await("(" + cause + ") in " + culprit + " ");
            assertThat(response).isNotDone();
        } finally {
            end.call();
        }
        assertThat(response.get().statusCode()).isEqualTo(200);
        eventually().until(() -> count(culprit, cause) == 1);
        return warning;
    }

    private static double count(String culprit, String cause) {
        Matcher series = Pattern.compile(Pattern.quote("offload_eventloop_stalls_seconds_count{cause=\"" + cause
                                + "\",culprit=\"" + culprit + "\",group=\"")
                        + "[a-z_-]+\"} (\\S+)")
                .matcher(app.get("/actuator/prometheus").body());
        return series.find() ? Double.parseDouble(series.group(1)) : 0;
    }

    private static void hold(String threadName, Runnable holder) {
        new Thread(holder, threadName).start();
        eventually().until(handlers.release::hasQueuedThreads);
    }

    private static boolean release() {
        handlers.release.release();
        return true;
    }

    private static boolean execute(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            return statement.execute(sql);
        }
    }
}
