package dev.offload.sample;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.offload.Blocking;
import dev.offload.support.App;
import io.micrometer.core.instrument.MeterRegistry;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** The experiment, with a latch in place of the sleep. */
class HealthStallIT {

    private final App app = App.webFlux(SampleApplication.class, Held.class)
            .with(App.Feature.JDBC)
            .start();
    private final Held held = app.bean(Held.class);
    private final MeterRegistry meters = app.bean(MeterRegistry.class);

    @BeforeEach
    void warmUp() {
        app.get("/actuator/health");
    }

    @AfterEach
    void stop() {
        held.release.countDown();
        app.close();
    }

    @Test
    void plainHandlerHoldsUpHealthChecksAndIsNamed() throws InterruptedException {
        var call = hold("/held/plain");
        var checks = twoHealthChecksForEachLoop();

        await().atMost(App.DEADLINE).until(() -> stallAgeSeconds() > 1);
        assertThat(checks).anyMatch(check -> !check.isDone());

        held.release.countDown();
        assertThat(call.join().body()).startsWith("reactor-http-");
        assertThat(checks).allMatch(check -> check.join().statusCode() == 200);
        await().atMost(App.DEADLINE).until(() -> stallsOf("Held#plain") == 1);
    }

    @Test
    void annotatedHandlerHoldsUpNoHealthCheckAndIsNotNamed() throws InterruptedException {
        var call = hold("/held/offloaded");

        await().atMost(App.DEADLINE).until(() -> oldestTaskSeconds() > 1);
        assertThat(twoHealthChecksForEachLoop()).allMatch(check -> check.join().statusCode() == 200);
        assertThat(call).isNotDone();

        held.release.countDown();
        assertThat(call.join().body()).startsWith("offload-default-");
        assertThat(stallsOf("Held#offloaded")).isZero();
    }

    private CompletableFuture<HttpResponse<String>> hold(String path) throws InterruptedException {
        var call = app.getAsync(path);
        assertThat(held.entered.await(App.DEADLINE.toSeconds(), SECONDS)).isTrue();
        return call;
    }

    private List<CompletableFuture<HttpResponse<String>>> twoHealthChecksForEachLoop() {
        return Stream.generate(() -> app.getAsync("/actuator/health")).limit(8).toList();
    }

    private double stallAgeSeconds() {
        return meters.find("offload.eventloop.stall.age").timeGauges().stream()
                .mapToDouble(age -> age.value(SECONDS))
                .sum();
    }

    private double oldestTaskSeconds() {
        return meters.get("offload.task.oldest.age")
                .tags("scheduler", "default", "state", "running")
                .timeGauge()
                .value(SECONDS);
    }

    private long stallsOf(String culprit) {
        return meters.find("offload.eventloop.stalls").tag("culprit", culprit).timers().stream()
                .mapToLong(stalls -> stalls.count())
                .sum();
    }

    @RestController
    static class Held {

        final CountDownLatch entered = new CountDownLatch(1);
        final CountDownLatch release = new CountDownLatch(1);

        @GetMapping("/held/plain")
        String plain() throws InterruptedException {
            entered.countDown();
            release.await();
            return Thread.currentThread().getName();
        }

        @Blocking
        @GetMapping("/held/offloaded")
        String offloaded() throws InterruptedException {
            entered.countDown();
            release.await();
            return Thread.currentThread().getName();
        }
    }
}
