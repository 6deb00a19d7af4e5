package dev.offload.offloading.servlet;

import static dev.offload.support.Where.headers;
import static dev.offload.support.Where.now;
import static dev.offload.support.Where.on;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offload.Blocking;
import dev.offload.Offload;
import dev.offload.support.App;
import dev.offload.support.Gate;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.context.annotation.Bean;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.context.request.RequestContextHolder;
import org.springframework.web.servlet.function.RouterFunction;
import org.springframework.web.servlet.function.RouterFunctions;
import org.springframework.web.servlet.function.ServerResponse;
import reactor.core.publisher.Mono;

class ServletTest {

    private static App app;
    private static volatile Gate gate;

    @BeforeAll
    static void start() {
        app = App.mvc(Handlers.class, Service.class)
                .properties(
                        "server.tomcat.threads.max=30",
                        "offload.schedulers.small.max-concurrency=1",
                        "offload.schedulers.small.queue-capacity=0")
                .start();
    }

    @BeforeEach
    void closeTheGate() {
        gate = new Gate();
    }

    @AfterAll
    static void stop() {
        app.close();
    }

    @Test
    void plainHandlerRunsInPlaceWithItsOwnRequestId() {
        for (int i = 0; i < 60; i++) {
            assertThat(app.get(i % 2 == 0 ? "/plain" : "/unannotated", "X-Request-Id", "r" + i)
                            .body())
                    .matches("http-nio-.*/r" + i + "/.*");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"/future", "/mono", "/executor", "/call", "/second-call", "/service", "/request-bound"})
    void offloadedWorkHasTheRequestsContext(String path) {
        assertThat(app.get(path, headers()).body()).isEqualTo(on("default"));
    }

    @Test
    void callsOfManyRequestsAllRunSideBySide() {
        List<CompletableFuture<HttpResponse<String>>> responses =
                IntStream.range(0, 20).mapToObj(i -> app.getAsync("/fan-out")).toList();

        gate.awaitArrivals(40);
        gate.open();

        responses.forEach(response -> assertThat(response.join().statusCode()).isEqualTo(200));
    }

    @Test
    void rejectionIsA503WithRetryAfterIfTheHandlerNeverStarted() {
        app.bean(Offload.class).on("small").call(gate::pass).subscribe();
        gate.awaitArrivals(1);

        HttpResponse<String> neverStarted = app.get("/small");
        HttpResponse<String> started = app.get("/joins-small");
        gate.open();

        assertThat(List.of(neverStarted.statusCode(), started.statusCode())).containsOnly(503);
        assertThat(neverStarted.headers().firstValue("Retry-After")).contains("1");
        assertThat(started.headers().firstValue("Retry-After")).isEmpty();
    }

    @Test
    void exceptionReachesItsHandlerUnwrapped() {
        assertThat(app.get("/fails").body()).isEqualTo("handled");
    }

    @Test
    void namingASchedulerOnWhatRunsInPlaceStopsStartUp() {
        assertThatThrownBy(() -> App.mvc(Named.class)
                        .properties("offload.schedulers.jdbc.max-concurrency=1")
                        .start())
                .hasMessageContainingAll(
                        "Named#plain: @Blocking(\"jdbc\") has no effect",
                        "Named#routes: @Blocking(\"jdbc\") has no effect",
                        "CompletableFuture");
    }

    @Blocking
    static class Service {
        public CompletableFuture<String> where() {
            return CompletableFuture.completedFuture(now());
        }

        public CompletableFuture<String> held() {
            return CompletableFuture.completedFuture(gate.pass());
        }
    }

    @RestController
    static class Handlers {
        private final Offload offload;
        private final Service service;

        Handlers(Offload offload, Service service) {
            this.offload = offload;
            this.service = service;
        }

        @Blocking
        @GetMapping("/plain")
        String plain() {
            return now();
        }

        @GetMapping("/unannotated")
        String unannotated() {
            return now();
        }

        @Blocking
        @GetMapping("/future")
        CompletableFuture<String> future() {
            return CompletableFuture.completedFuture(now());
        }

        @Blocking
        @GetMapping("/mono")
        Mono<String> mono() {
            return Mono.fromCallable(() -> now());
        }

        @Blocking
        @GetMapping("/request-bound")
        Mono<String> requestBound() {
            return Mono.fromCallable(RequestContextHolder::currentRequestAttributes)
                    .map(attributes -> now());
        }

        @GetMapping("/executor")
        String executor() {
            return CompletableFuture.supplyAsync(() -> now(), offload.executor())
                    .join();
        }

        @GetMapping("/call")
        Mono<String> call() {
            return offload.call(() -> now());
        }

        @GetMapping("/second-call")
        Mono<String> secondCall() {
            return offload.call(() -> "").then(call());
        }

        @GetMapping("/service")
        String service() {
            return service.where().join();
        }

        @GetMapping("/fan-out")
        String fanOut() {
            return service.held()
                    .thenCombine(CompletableFuture.supplyAsync(gate::pass, offload.executor()), String::concat)
                    .join();
        }

        @Blocking("small")
        @GetMapping("/small")
        CompletableFuture<String> small() {
            return future();
        }

        @GetMapping("/joins-small")
        String joinsSmall() {
            return offload.on("small").call(() -> now()).toFuture().join();
        }

        @Blocking
        @GetMapping("/fails")
        CompletableFuture<String> fails() {
            throw new ArithmeticException();
        }

        @ExceptionHandler(ArithmeticException.class)
        String handled() {
            return "handled";
        }
    }

    @RestController
    static class Named {
        @Blocking("jdbc")
        @GetMapping("/plain")
        String plain() {
            return "";
        }

        @Bean
        @Blocking("jdbc")
        RouterFunction<ServerResponse> routes() {
            return RouterFunctions.route()
                    .GET("/", request -> ServerResponse.ok().build())
                    .build();
        }
    }
}
