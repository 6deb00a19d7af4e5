package dev.offload.sample;

import static dev.offload.sample.Sample.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import dev.offload.Offload;
import dev.offload.support.App;
import io.micrometer.core.instrument.MeterRegistry;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.sql.Connection;
import java.util.concurrent.CountDownLatch;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import reactor.core.publisher.Flux;

@ExtendWith(OutputCaptureExtension.class)
class EndpointsTest {

    @AutoClose
    private static final App app = Sample.start();

    @Test
    void plainReportsAreBuiltOnFourEventLoops() {
        assertThat(Stream.generate(() -> app.get("/reports/plain?millis=0").body())
                        .limit(12)
                        .distinct())
                .hasSize(4)
                .allMatch(body -> body.startsWith("Built on reactor-http-"));
    }

    @Test
    void annotatedReportIsBuiltOnTheDefaultScheduler() {
        assertThat(app.get("/reports/offloaded?millis=0").body()).startsWith("Built on offload-default-");
    }

    @ParameterizedTest
    @CsvSource({"plain, -1", "plain, 30001", "offloaded, -1", "offloaded, 30001"})
    void durationOutOfBoundsIsRefused(String handler, long millis) {
        var response = app.get("/reports/" + handler + "?millis=" + millis);

        assertThat(response.statusCode()).isEqualTo(400);
        assertThat(response.body()).contains("millis is " + millis + ", but must be 0 to 30000");
    }

    @Test
    void saleIsStored() {
        assertThat(json(sell(2).body()).get("sold").asInt()).isOne();
        assertThat(json(app.get("/products").body()).findValuesAsString("sold")).containsExactly("0", "1");
    }

    @Test
    void saleOfAnUnknownProductIsNotFound() {
        assertThat(sell(3).statusCode()).isEqualTo(404);
    }

    @Test
    void healthCheckGetsAConnectionWhileTheJdbcSchedulerIsFull() {
        var pool = app.bean(HikariDataSource.class);
        var release = new CountDownLatch(1);
        var holdConnection = app.bean(Offload.class).on("jdbc").call(() -> {
            try (Connection connection = pool.getConnection()) {
                release.await();
                return connection.isValid(1);
            }
        });
        var holders = Flux.range(0, 20).flatMap(i -> holdConnection).count().toFuture();
        try {
            await().atMost(App.DEADLINE).until(() -> pool.getHikariPoolMXBean().getActiveConnections() == 9);
            var products = app.getAsync("/products");
            await().atMost(App.DEADLINE).until(() -> queuedForJdbc() == 20 - 9 + 1);

            assertThat(app.get("/actuator/health").body()).contains("\"UP\"");
            assertThat(products).isNotDone();
        } finally {
            release.countDown();
        }
        assertThat(holders.join()).isEqualTo(20);
    }

    @Test
    void fanOutLogsOneRequestIdAcrossThreads(CapturedOutput log) {
        var quotes = json(app.get("/quotes", "X-Request-Id", "order-42").body());

        assertThat(quotes.findValuesAsString("carrier")).containsExactly("air", "sea");
        var threads = Pattern.compile("\\[(\\S+)] \\[order-42] \\S*QuoteRoutes")
                .matcher(log.getOut())
                .results()
                .map(line -> line.group(1))
                .toList();
        assertThat(threads).hasSize(3).allMatch(thread -> thread.contains("load-default-"));
        assertThat(threads.get(1)).isNotEqualTo(threads.get(2));
    }

    private static HttpResponse<String> sell(long id) {
        return app.send(app.request("/products/" + id + "/sales").POST(BodyPublishers.noBody()));
    }

    private static double queuedForJdbc() {
        return app.bean(MeterRegistry.class)
                .get("offload.scheduler.queued")
                .tag("scheduler", "jdbc")
                .gauge()
                .value();
    }
}
