package dev.offload.consumers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Base64;
import java.util.stream.Stream;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The server has one event loop, so whatever holds it holds the health check too. */
@ParameterizedClass
@MethodSource("runs")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class FullWebFluxIT extends RunningConsumer {

    private static final String STALLS = "offload_eventloop_stalls_seconds_count";

    enum Threads {
        PLATFORM("-Dspring.threads.virtual.enabled=false"),
        VIRTUAL_BY_SCHEDULER("-Doffload.schedulers.jdbc.threads=virtual"),
        VIRTUAL_BY_BOOT("-Dspring.threads.virtual.enabled=true");

        private final String option;

        Threads(String option) {
            this.option = option;
        }
    }

    @Parameter(0)
    String boot;

    @Parameter(1)
    Threads threads;

    static Stream<Arguments> runs() {
        return Boot.RELEASES.stream()
                .flatMap(boot -> Stream.of(Threads.values()).map(threads -> Arguments.of(boot, threads)));
    }

    @Override
    Consumer run() throws IOException {
        return Consumer.run("webflux-full", boot, "-Dreactor.netty.ioWorkerCount=1", threads.option);
    }

    @Test
    void plainHandlerHoldsUpHealthChecksAndTheScrapeNamesIt() throws IOException {
        try (Upstream upstream = new Upstream()) {
            var stalled = client.get(upstream.via("/plain"));
            upstream.hold(1);
            var health = client.get("/actuator/health");
            consumer.awaitOutput("has been stalled for \\d+ ms \\(io\\) in ShopController#plain ");
            assertThat(health).isNotDone();

            upstream.release();
            Client.body(stalled);
            Client.body(health);
        }
        client.awaitMetric(STALLS + "{cause=\"io\",culprit=\"ShopController#plain\"", 1);
        assertThat(client.metric("offload_eventloop_lag_seconds_count{")).isPositive();
    }

    @Test
    void annotatedHandlerLeavesTheLoopFreeAndKeepsToItsLimit() throws IOException {
        try (Upstream upstream = new Upstream()) {
            var calls = Stream.generate(() -> client.get(upstream.via("/annotated")))
                    .limit(3)
                    .toList();
            upstream.hold(2);

            assertThat(client.read("/actuator/health")).contains("UP");
            client.awaitMetric("offload_scheduler_queued{scheduler=\"jdbc\"", 1);
            client.awaitMetric("offload_scheduler_active{scheduler=\"jdbc\"", 2);
            assertThat(client.read("/actuator/offload")).contains("jdbc");

            upstream.releaseAnd(1);
            calls.forEach(Client::body);
        }
        client.awaitMetric("offload_task_execution_seconds_count{operation=\"ShopController#annotated\"", 3);
        assertThat(client.read("/actuator/prometheus")).doesNotContain("culprit=\"ShopController#annotated\"");
    }

    @Test
    void handlerRunsOnItsSchedulerWithTheRequestIdTheTraceAndTheUser() {
        String trace = "4bf92f3577b34da6a3ce929d0e0e4736";
        String alice = Base64.getEncoder().encodeToString("alice:secret".getBytes(StandardCharsets.UTF_8));

        assertThat(client.read(
                        "/me",
                        "Authorization",
                        "Basic " + alice,
                        "traceparent",
                        "00-" + trace + "-00f067aa0ba902b7-01"))
                .contains("thread=offload-jdbc-", "virtual=" + (threads != Threads.PLATFORM))
                .contains("requestId=r-1 ", "traceId=" + trace, "user=alice ");
    }

    @Test
    void annotatedHealthIndicatorRunsOnItsScheduler() {
        assertThat(client.read("/actuator/health")).contains("thread=offload-default-", "requestId=r-1 ");
    }

    @Test
    void handlerWithoutTheAnnotationRunsWhereBootPutsIt() {
        assertThat(client.read("/where"))
                .contains(threads == Threads.VIRTUAL_BY_BOOT ? "thread=task-" : "thread=reactor-http-");
    }

    @Test
    void failedMonoRollsBackItsJdbcTransaction() {
        assertThat(client.post("/drafts?valid=false").join().statusCode()).isEqualTo(500);
        assertThat(Client.body(client.post("/drafts?valid=true"))).isEqualTo("drafts=1");
    }

    @Test
    @Order(Integer.MAX_VALUE)
    void sigtermLetsRunningAndQueuedWorkFinishBeforeTheDataSourceCloses() throws IOException {
        try (Upstream forOrders = new Upstream();
                Upstream forImports = new Upstream()) {
            var orders = Stream.generate(() -> client.post(forOrders.via("/orders")))
                    .limit(5)
                    .toList();
            Stream.generate(() -> client.post(forImports.via("/imports")))
                    .limit(3)
                    .forEach(Client::body);
            forOrders.hold(2);
            forImports.hold(1);
            client.awaitMetric("offload_scheduler_queued{scheduler=\"jdbc\"", 3);
            client.awaitMetric("offload_scheduler_queued{scheduler=\"imports\"", 2);

            consumer.sigterm();
            consumer.awaitOutput("Commencing graceful shutdown");
            forOrders.releaseAnd(3);
            orders.forEach(Client::body);

            // With the requests done, only the imports keep the DataSource open.
            consumer.awaitOutput("Graceful shutdown complete");
            await().during(Duration.ofSeconds(1))
                    .untilAsserted(() -> assertThat(consumer.output()).doesNotContain("Closing with"));
            forImports.releaseAnd(2);
        }
        assertThat(consumer.awaitExit()).isEqualTo(128 + 15);
        assertThat(consumer.output())
                .containsSubsequence("Closing with 5 ordered and 3 imported", "HikariPool-1 - Shutdown initiated");
    }
}
