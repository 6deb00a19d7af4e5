package dev.offload.metrics;

import static dev.offload.support.App.DEADLINE;
import static org.assertj.core.api.Assertions.assertThat;

import com.jayway.jsonpath.DocumentContext;
import com.jayway.jsonpath.JsonPath;
import dev.offload.Blocking;
import dev.offload.support.App;
import dev.offload.support.Gate;
import dev.offload.support.Meters;
import dev.offload.support.Rig;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.net.http.HttpRequest.BodyPublishers;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

class SchedulerReportingTest {

    @Test
    void scrapeAndEndpointShowLoadAndWhereTasksStandButNothingOfTheRequest() {
        try (App app = App.webFlux(Reports.class)
                .properties("offload.schedulers.jdbc.max-concurrency=1", "offload.schedulers.jdbc.queue-capacity=1")
                .start()) {
            Gate gate = app.bean(Reports.class).gate;
            var responses =
                    List.of(app.getAsync("/export?card=s3cret", "X-Request-Id", "s3cret"), app.getAsync("/export"));
            gate.awaitArrivals(1);
            Meters.await(app, 1, "offload.scheduler.queued");
            app.get("/export");

            String json = app.get("/actuator/offload").body();
            String busy = app.get("/actuator/prometheus").body();
            gate.open();
            responses.forEach(CompletableFuture::join);
            Meters.awaitIdle(app);

            DocumentContext endpoint = JsonPath.parse(json);
            assertThat(endpoint.<Map<String, Object>>read("$.schedulers[1]"))
                    .containsEntry("name", "jdbc")
                    .containsEntry("maxConcurrency", 1)
                    .containsEntry("active", 1)
                    .containsEntry("queued", 1);
            assertThat(endpoint.<String>read("$.schedulers[1].oldestRunning[0].in"))
                    .startsWith("Gate#pass (Gate.java:");
            assertThat(endpoint.<List<String>>read("$.schedulers[1].oldestRunning[0].stack"))
                    .anyMatch(frame -> frame.contains("Reports.export("));
            assertThat(endpoint.<List<Object>>read("$.methods"))
                    .containsExactly(Map.of("method", "Reports#export", "scheduler", "jdbc"));
            assertThat(endpoint.<Boolean>read("$.watchdog.enabled")).isTrue();
            assertThat(endpoint.<Boolean>read("$.blockhound.active")).isFalse();
            assertThat(json).doesNotContain("s3cret");
            assertThat(app.send(app.request("/actuator/offload").POST(BodyPublishers.noBody()))
                            .statusCode())
                    .isEqualTo(405);
            assertThat(busy)
                    .contains(
                            "offload_scheduler_active{scheduler=\"jdbc\"} 1.0",
                            "offload_scheduler_limit{scheduler=\"default\"} 200.0",
                            "offload_scheduler_queued{scheduler=\"jdbc\"} 1.0",
                            "offload_scheduler_queue_capacity{scheduler=\"jdbc\"} 1.0",
                            "offload_task_rejections_total{reason=\"queue_full\",scheduler=\"jdbc\"} 1.0",
                            "offload_task_rejections_total{reason=\"shutdown\",scheduler=\"jdbc\"} 0.0")
                    .doesNotContain(
                            "offload_task_oldest_age_seconds{scheduler=\"jdbc\",state=\"queued\"} 0.0\n",
                            "offload_task_oldest_age_seconds{scheduler=\"jdbc\",state=\"running\"} 0.0\n");
            assertThat(app.get("/actuator/prometheus").body())
                    .contains(
                            "offload_task_wait_seconds_bucket{scheduler=\"jdbc\",le=\"+Inf\"} 2",
                            "offload_task_execution_seconds_count{operation=\"Reports#export\",scheduler=\"jdbc\"} 2",
                            "offload_task_oldest_age_seconds{scheduler=\"jdbc\",state=\"running\"} 0.0\n");
        }
    }

    @Test
    void endpointIsNotExposedUnlessTheApplicationSaysSo() {
        try (App app = App.webFlux()
                .properties("management.endpoints.web.exposure.include=health")
                .start()) {
            assertThat(app.get("/actuator/offload").statusCode()).isEqualTo(404);
        }
    }

    @Test
    void operationsPastTheLimitAreCountedAsOther() {
        try (Rig rig = new Rig(1, 1)) {
            MeterRegistry registry = new SimpleMeterRegistry();
            new SchedulerMeters(rig.pools).bindTo(registry);

            IntStream.range(0, SchedulerMeters.MAX_OPERATIONS + 5)
                    .forEach(i -> rig.within("Type#m" + i, Mono.empty()).block(DEADLINE));

            rig.awaitIdle();
            assertThat(registry.get("offload.task.execution").timers()).hasSize(SchedulerMeters.MAX_OPERATIONS + 1);
            assertThat(registry.get("offload.task.execution")
                            .tag("operation", "other")
                            .timer()
                            .count())
                    .isEqualTo(5);
        }
    }

    @RestController
    static class Reports {
        final Gate gate = new Gate();

        @Blocking("jdbc")
        @GetMapping("/export")
        String export() {
            return gate.pass();
        }
    }
}
