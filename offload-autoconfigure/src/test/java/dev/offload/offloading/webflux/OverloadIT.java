package dev.offload.offloading.webflux;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.Blocking;
import dev.offload.Offload;
import dev.offload.support.App;
import dev.offload.support.Gate;
import dev.offload.support.Meters;
import dev.offload.support.RawClient;
import java.io.IOException;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.annotation.Bean;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.reactive.function.server.RouterFunction;
import org.springframework.web.reactive.function.server.RouterFunctions;
import org.springframework.web.reactive.function.server.ServerResponse;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** What a client sees of a scheduler that is full, or that one handler hangs on. */
class OverloadIT {
    private static App app;
    private static volatile Gate gate;

    private static final AtomicInteger bodiesHandled = new AtomicInteger();

    @BeforeAll
    static void start() {
        app = App.webFlux(Handlers.class, Routes.class)
                .properties(
                        "offload.schedulers.default.max-concurrency=40",
                        "offload.schedulers.small.max-concurrency=2",
                        "offload.schedulers.small.queue-capacity=4",
                        "offload.schedulers.single.max-concurrency=1",
                        "offload.schedulers.brief.max-concurrency=1",
                        "offload.schedulers.brief.max-queue-wait=200ms",
                        "offload.schedulers.unqueued.max-concurrency=1",
                        "offload.schedulers.unqueued.queue-capacity=0")
                .start();
    }

    @BeforeEach
    void closeGate() {
        gate = new Gate();
    }

    @AfterEach
    void calm() {
        gate.open();
        Meters.awaitIdle(app);
    }

    @AfterAll
    static void stop() {
        app.close();
    }

    @ParameterizedTest
    @CsvSource({"/hung, /healthy", "/routes/hung/, /routes/healthy"})
    void hungHandlerLeavesRoomForItsNeighbour(String hung, String healthy) {
        var responses = IntStream.range(0, 60)
                .mapToObj(i -> app.getAsync(hung.endsWith("/") ? hung + i : hung))
                .toList();
        gate.awaitArrivals(36);
        Meters.await(app, 24, "offload.scheduler.queued");

        assertThat(app.get(healthy).body()).isEqualTo("ok");
        gate.open();
        assertThat(responses)
                .allSatisfy(response -> assertThat(response.join().statusCode()).isEqualTo(200));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"/unqueued/plain", "/unqueued/mono", "/unqueued/entity", "/unqueued/flux", "/unqueued/route"})
    void withoutAQueueASecondCallIsRejectedButNeverASuccessor(String path) {
        var first = app.getAsync(path);
        gate.awaitArrivals(1);

        assertThat(app.get(path).statusCode()).isEqualTo(503);
        gate.open();
        assertThat(first.join().statusCode()).isEqualTo(200);
        assertThat(IntStream.range(0, 100).map(i -> app.get(path).statusCode())).containsOnly(200);
    }

    /** A POST gives up its first permit to wait for its body, and then queues again. */
    @Test
    void postsWaitInABoundedQueueAsGetsDo() {
        byte[] body = new byte[200_000];
        int clients = 60;

        List<HttpResponse<String>> responses = Flux.range(0, 900)
                .flatMap(
                        i -> Mono.fromFuture(
                                app.sendAsync(app.request("/small").POST(BodyPublishers.ofByteArray(body)))),
                        clients)
                .collectList()
                .block(App.DEADLINE);

        assertThat(responses).extracting(HttpResponse::statusCode).containsOnly(200, 503);
        IntSummaryStatistics queued = responses.stream()
                .filter(response -> response.statusCode() == 200)
                .mapToInt(response -> Integer.parseInt(response.body()))
                .summaryStatistics();
        // A body that is on its way is in no queue, so a slow client raises this. Unbounded, nearly all would wait.
        assertThat(queued.getAverage()).isLessThan(clients * 2 / 3.0);
    }

    @Test
    void lateBodiesGoAheadOfNewCalls() throws IOException {
        try (RawClient first = new RawClient(app, "POST /single", "Content-Length", "1");
                RawClient second = new RawClient(app, "POST /single", "Content-Length", "1")) {
            Meters.await(app, 2, "offload.task.wait", "scheduler", "single");
            Offload single = app.bean(Offload.class).on("single");
            single.call(gate::pass).subscribe();
            gate.awaitArrivals(1);
            var newCall = single.call(bodiesHandled::get).toFuture();
            first.send("1");
            second.send("2");
            Meters.await(app, 3, "offload.scheduler.queued", "scheduler", "single");

            gate.open();

            assertThat(newCall).succeedsWithin(App.DEADLINE).isEqualTo(2);
        }
    }

    @Test
    void lateBodyWaitsNoLongerThanANewRequestUnlessItsHandlerHasStarted() throws IOException {
        try (RawClient unbound = new RawClient(app, "POST /brief/value", "Content-Length", "4")) {
            Meters.await(app, 1, "offload.task.wait", "scheduler", "brief");
            try (RawClient started = new RawClient(app, "POST /brief/mono", "Content-Length", "4")) {
                Meters.await(app, 2, "offload.task.wait", "scheduler", "brief");
                app.bean(Offload.class).on("brief").call(gate::pass).subscribe();
                gate.awaitArrivals(1);

                started.send("text");
                Meters.await(app, 1, "offload.scheduler.queued");
                unbound.send("text");

                assertThat(unbound.readUntil("\r\n\r\n"))
                        .startsWith("HTTP/1.1 503")
                        .contains("Retry-After: 1");
                gate.open();
                assertThat(started.readAll()).startsWith("HTTP/1.1 200").endsWith("text");
            }
        }
    }

    @Test
    void hungUserOfTheSchedulerLeavesRoomForAnotherHandler() {
        IntStream.range(0, 60).forEach(i -> {
            var _ = app.getAsync("/scheduler/hung");
        });
        gate.awaitArrivals(36);
        Meters.await(app, 24, "offload.scheduler.queued");

        assertThat(app.get("/scheduler/healthy").body()).isEqualTo("ok");
    }

    @RestController
    static class Handlers {
        @Autowired
        Offload offload;

        @GetMapping("/scheduler/hung")
        Mono<String> hungOnScheduler() {
            return Mono.fromCallable(gate::pass).subscribeOn(offload.scheduler());
        }

        @GetMapping("/scheduler/healthy")
        Mono<String> healthyOnScheduler() {
            return Mono.fromCallable(() -> "ok").subscribeOn(offload.scheduler());
        }

        @Blocking("brief")
        @PostMapping("/brief/value")
        String value(@RequestBody String body) {
            return body;
        }

        @Blocking("brief")
        @PostMapping("/brief/mono")
        Mono<String> mono(@RequestBody Mono<String> body) {
            return body;
        }

        @Blocking("single")
        @PostMapping("/single")
        int single(@RequestBody byte[] body) {
            return bodiesHandled.incrementAndGet();
        }

        @Blocking("small")
        @PostMapping("/small")
        int small(@RequestBody byte[] body) {
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(20));
            return (int) Meters.read(app, "offload.scheduler.queued", "scheduler", "small");
        }

        @Blocking
        @GetMapping("/hung")
        String hung() {
            return gate.pass();
        }

        @Blocking
        @GetMapping("/healthy")
        String healthy() {
            return "ok";
        }

        @Blocking("unqueued")
        @GetMapping("/unqueued/plain")
        String plain() {
            return gate.pass();
        }

        @Blocking("unqueued")
        @GetMapping("/unqueued/mono")
        Mono<String> mono() {
            return Mono.fromCallable(gate::pass);
        }

        @Blocking("unqueued")
        @GetMapping("/unqueued/entity")
        ResponseEntity<Mono<String>> entity() {
            return ResponseEntity.ok(Mono.fromCallable(gate::pass));
        }

        @Blocking("unqueued")
        @GetMapping("/unqueued/flux")
        Flux<String> flux() {
            return Flux.just("a", "b").map(row -> gate.pass());
        }
    }

    static class Routes {
        @Bean
        @Blocking
        RouterFunction<ServerResponse> routes() {
            return RouterFunctions.route()
                    .GET("/routes/hung/{id}", request -> ServerResponse.ok().bodyValue(gate.pass()))
                    .GET("/routes/healthy", request -> ServerResponse.ok().bodyValue("ok"))
                    .build();
        }

        @Bean
        @Blocking("unqueued")
        RouterFunction<ServerResponse> unqueued() {
            return RouterFunctions.route()
                    .GET(
                            "/unqueued/route",
                            request -> ServerResponse.ok().body(Mono.fromCallable(gate::pass), String.class))
                    .build();
        }
    }
}
