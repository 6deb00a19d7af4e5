package dev.offload.offloading.webflux;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.Blocking;
import dev.offload.Offload;
import dev.offload.OffloadRejectedException;
import dev.offload.support.App;
import dev.offload.support.App.Feature;
import dev.offload.support.Gate;
import dev.offload.support.Meters;
import dev.offload.support.RawClient;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.annotation.Bean;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.ModelAttribute;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.reactive.function.server.RouterFunction;
import org.springframework.web.reactive.function.server.RouterFunctions;
import org.springframework.web.reactive.function.server.ServerRequest;
import org.springframework.web.reactive.function.server.ServerResponse;
import reactor.core.publisher.Mono;

@ExtendWith(OutputCaptureExtension.class)
class RejectionTest {

    private static final AtomicInteger RUNS = new AtomicInteger();

    private static App app;
    private static volatile Gate gate;

    @BeforeAll
    static void start() {
        app = App.webFlux(Plain.class, Handling.class, Routes.class, Handler.class)
                .with(Feature.JDBC)
                .properties(
                        "offload.schedulers.default.max-concurrency=1",
                        "offload.schedulers.default.queue-capacity=0",
                        "offload.schedulers.roomy.max-concurrency=1",
                        "offload.schedulers.impatient.max-concurrency=1",
                        "offload.schedulers.impatient.max-queue-wait=20ms",
                        "management.endpoint.health.show-details=always",
                        "management.endpoint.health.probes.enabled=true",
                        "server.error.include-message=always",
                        "spring.web.error.include-message=always")
                .start();
    }

    @BeforeEach
    void fillTheSchedulers() {
        gate = new Gate();
        RUNS.set(0);
        List.of("default", "impatient")
                .forEach(name ->
                        app.bean(Offload.class).on(name).call(gate::pass).subscribe());
        gate.awaitArrivals(2);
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
    @ValueSource(strings = {"/plain", "/mono", "/impatient", "/route", "/handler"})
    void handlerThatNeverStartedIsA503WithRetryAfterAndTheNextSucceeds(String path) {
        HttpResponse<String> response = app.get(path);

        assertThat(response.statusCode()).isEqualTo(503);
        assertThat(response.headers().firstValue("Retry-After")).contains("1");
        assertThat(response.body()).doesNotContainIgnoringCase("scheduler").doesNotContainIgnoringCase("offload");
        assertThat(RUNS).hasValue(0);
        calm();
        assertThat(app.get(path).statusCode()).isEqualTo(200);
    }

    @ParameterizedTest
    @ValueSource(strings = {"/calls", "/subscribes", "/joins"})
    void handlerThatHadStartedIsA503WithoutRetryAfter(String path) {
        HttpResponse<String> response = app.get(path);

        assertThat(response.statusCode()).isEqualTo(503);
        assertThat(response.headers().firstValue("Retry-After")).isEmpty();
    }

    @Test
    void controllerMayHandleItsRejectionAndNoneOfItsOtherCodeRuns() {
        HttpResponse<String> response = app.get("/handled");

        assertThat(response.statusCode()).isEqualTo(200);
        assertThat(response.body()).isEqualTo("fallback for default QUEUE_FULL");
        assertThat(response.headers().firstValue("Retry-After")).isEmpty();
        assertThat(RUNS).hasValue(0);
    }

    @Test
    void floodOfRejectionsDoesNotFloodTheLog(CapturedOutput log) {
        int before = log.length();
        double counted = Meters.read(app, "offload.task.rejections", "reason", "queue_full");

        IntStream.range(0, 50).forEach(i -> app.get("/plain"));

        assertThat(log.toString().substring(before).lines()).hasSizeLessThanOrEqualTo(1);
        assertThat(Meters.read(app, "offload.task.rejections", "reason", "queue_full"))
                .isEqualTo(counted + 50);
    }

    @Test
    void healthAnswersWithItsDatabaseCheckWhileTheSchedulersAreFull() {
        assertThat(app.get("/actuator/health").body()).contains("\"db\"").doesNotContain("DOWN");
        assertThat(app.get("/actuator/health/liveness").statusCode()).isEqualTo(200);
    }

    @Test
    void clientThatHangsUpFreesItsSlotAndItsHandlerNeverRuns() throws IOException {
        app.bean(Offload.class).on("roomy").call(gate::pass).subscribe();
        gate.awaitArrivals(1);
        try (RawClient _ = new RawClient(app, "GET /roomy")) {
            Meters.await(app, 1, "offload.scheduler.queued");
        }

        Meters.await(app, 0, "offload.scheduler.queued");
        Meters.await(app, 1, "offload.task.cancellations", "scheduler", "roomy", "state", "queued");
        calm();
        assertThat(RUNS).hasValue(0);
    }

    @ParameterizedTest
    @CsvSource({"/fails-late,1", "/fails-late-mono,1", "/answers-late,0"})
    void afterItsClientHasLeftAHandlersErrorIsLoggedOnceAndItsAnswerNotAtAll(
            String path, int errors, CapturedOutput log) throws IOException {
        int before = log.length();
        double cancelled = Meters.read(app, "offload.task.cancellations", "state", "running");
        try (RawClient _ = new RawClient(app, "GET " + path)) {
            gate.awaitArrivals(1);
        }
        Meters.await(app, cancelled + 1, "offload.task.cancellations", "state", "running");

        calm();

        assertThat(log.toString().substring(before).lines().filter(line -> line.contains(" ERROR ")))
                .hasSize(errors);
    }

    @RestController
    static class Plain {
        private final Offload offload;

        Plain(Offload offload) {
            this.offload = offload;
        }

        @Blocking
        @GetMapping("/plain")
        int plain() {
            return RUNS.incrementAndGet();
        }

        @Blocking
        @GetMapping("/mono")
        Mono<Integer> mono() {
            return Mono.just(plain());
        }

        @Blocking("impatient")
        @GetMapping("/impatient")
        int impatient() {
            return plain();
        }

        @Blocking("roomy")
        @GetMapping("/roomy")
        int roomy() {
            return plain();
        }

        @GetMapping("/calls")
        Mono<Integer> calls() {
            return offload.call(this::plain);
        }

        @GetMapping("/subscribes")
        Mono<Integer> subscribes() {
            return Mono.fromCallable(this::plain).subscribeOn(offload.scheduler());
        }

        @Blocking("roomy")
        @GetMapping("/joins")
        int joins() {
            return offload.on("impatient").call(this::plain).toFuture().join();
        }

        @Blocking("roomy")
        @GetMapping("/answers-late")
        String answersLate() {
            return gate.pass();
        }

        @Blocking("roomy")
        @GetMapping("/fails-late")
        String failsLate() {
            throw new IllegalStateException(gate.pass());
        }

        @Blocking("roomy")
        @GetMapping("/fails-late-mono")
        Mono<String> failsLateInAMono() {
            return Mono.fromCallable(this::failsLate);
        }
    }

    @RestController
    static class Handling {
        @ModelAttribute
        void prepare() {
            RUNS.incrementAndGet();
        }

        @Blocking
        @GetMapping("/handled")
        int handled() {
            return RUNS.incrementAndGet();
        }

        @ExceptionHandler
        String fallback(OffloadRejectedException rejection) {
            return "fallback for " + rejection.getScheduler() + " " + rejection.getReason();
        }
    }

    static class Handler {
        @Blocking
        Mono<ServerResponse> get(ServerRequest request) {
            return ServerResponse.ok().bodyValue(RUNS.incrementAndGet());
        }
    }

    static class Routes {
        @Bean
        @Blocking
        RouterFunction<ServerResponse> annotated() {
            return RouterFunctions.route().GET("/route", new Handler()::get).build();
        }

        @Bean
        RouterFunction<ServerResponse> byHandler(Handler handler) {
            return RouterFunctions.route().GET("/handler", handler::get).build();
        }
    }
}
