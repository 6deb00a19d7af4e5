package dev.offload.offloading.webflux;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.Blocking;
import dev.offload.Offload;
import dev.offload.OffloadRejectedException;
import dev.offload.support.App;
import dev.offload.support.Gate;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.annotation.Bean;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.bind.annotation.RestControllerAdvice;
import org.springframework.web.reactive.function.server.RouterFunction;
import org.springframework.web.reactive.function.server.RouterFunctions;
import org.springframework.web.reactive.function.server.ServerResponse;
import org.springframework.web.reactive.result.method.annotation.ResponseEntityExceptionHandler;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import reactor.core.publisher.Mono;

class ProblemDetailsIT {
    private static final List<String> NEVER_STARTED = List.of("/annotated", "/route", "/filter");
    private static final List<String> STARTED = List.of("/call", "/future", "/scheduler");

    private static void whileFull(App.Builder application, Consumer<App> checks) {
        try (App app = application
                        .properties(
                                "offload.schedulers.default.max-concurrency=1",
                                "offload.schedulers.default.queue-capacity=0")
                        .start();
                Gate gate = new Gate()) {
            app.bean(Offload.class).call(gate::pass).subscribe();
            gate.awaitArrivals(1);
            checks.accept(app);
        }
    }

    private static void assertProblem(App app, String path, boolean retryAfter) {
        HttpResponse<String> response = app.get(path);
        assertThat(response.statusCode()).as(path).isEqualTo(503);
        assertThat(response.headers().firstValue("Content-Type")).as(path).hasValue("application/problem+json");
        assertThat(response.body()).contains("\"status\":503").doesNotContain("default");
        assertThat(response.headers().firstValue("Retry-After").isPresent())
                .as(path)
                .isEqualTo(retryAfter);
    }

    private static void assertProblems(App app) {
        NEVER_STARTED.forEach(path -> assertProblem(app, path, true));
        STARTED.forEach(path -> assertProblem(app, path, false));
        assertProblem(app, "/after", false);
    }

    @Test
    void bootsPropertyMakesEveryRejectionAProblemDetail() {
        whileFull(
                App.webFlux(Handlers.class, Reactive.class).properties("spring.webflux.problemdetails.enabled=true"),
                ProblemDetailsIT::assertProblems);
    }

    @Test
    void applicationsHandlerReportsItDespiteACatchAllAndKeepsItsOwnTranslation() {
        whileFull(App.webFlux(Handlers.class, Reactive.class, WithCatchAll.class), app -> {
            assertProblems(app);
            assertThat(app.get("/translated").statusCode()).isEqualTo(429);
        });
    }

    @Test
    void handlerForTheRejectionItselfWins() {
        whileFull(
                App.webFlux(Handlers.class, Reactive.class, Specific.class)
                        .properties("spring.webflux.problemdetails.enabled=true"),
                app -> assertThat(Stream.concat(NEVER_STARTED.stream(), STARTED.stream()))
                        .allSatisfy(path -> assertThat(app.get(path).body()).isEqualTo("QUEUE_FULL")));
    }

    @Test
    void springMvcReportsItToo() {
        whileFull(App.mvc(Handlers.class).properties("spring.mvc.problemdetails.enabled=true"), app -> {
            assertProblem(app, "/annotated", true);
            STARTED.forEach(path -> assertProblem(app, path, false));
        });
        whileFull(
                App.mvc(Handlers.class, Specific.class).properties("spring.mvc.problemdetails.enabled=true"),
                app -> assertThat(app.get("/annotated").body()).isEqualTo("QUEUE_FULL"));
    }

    @RestController
    static class Handlers {
        @Autowired
        Offload offload;

        @Blocking
        @GetMapping("/annotated")
        Mono<String> annotated() {
            return Mono.just("");
        }

        @GetMapping("/call")
        Mono<String> call() {
            return offload.call(() -> "");
        }

        @GetMapping("/future")
        CompletableFuture<String> future() {
            return call().toFuture().thenApply(String::strip);
        }

        @GetMapping("/scheduler")
        Mono<String> scheduler() {
            return Mono.fromCallable(() -> "").subscribeOn(offload.scheduler());
        }

        @GetMapping("/after")
        void writesNothing(ServerWebExchange exchange) {}

        @GetMapping("/translated")
        Mono<String> translated() {
            return call().onErrorMap(UnsupportedOperationException::new);
        }
    }

    static class Reactive {
        @Bean
        @Blocking
        RouterFunction<ServerResponse> routes() {
            return RouterFunctions.route()
                    .GET("/route", request -> ServerResponse.ok().build())
                    .build();
        }

        @Bean
        WebFilter filter(Offload offload) {
            return (exchange, chain) -> switch (exchange.getRequest().getPath().value()) {
                case "/filter" -> offload.call(() -> "").then(chain.filter(exchange));
                case "/after" -> chain.filter(exchange).then(offload.run(() -> {}));
                default -> chain.filter(exchange);
            };
        }
    }

    @RestControllerAdvice
    static class WithCatchAll extends ResponseEntityExceptionHandler {
        @ExceptionHandler
        ResponseEntity<String> any(Exception error) {
            return ResponseEntity.internalServerError().build();
        }

        @ExceptionHandler
        ResponseEntity<String> translated(UnsupportedOperationException error) {
            return ResponseEntity.status(429).build();
        }
    }

    @RestControllerAdvice
    static class Specific {
        @ExceptionHandler
        ResponseEntity<String> rejected(OffloadRejectedException rejection) {
            return ResponseEntity.status(429).body(rejection.getReason().name());
        }
    }
}
