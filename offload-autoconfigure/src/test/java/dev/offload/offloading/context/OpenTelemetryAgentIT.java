package dev.offload.offloading.context;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.Blocking;
import dev.offload.Offload;
import dev.offload.support.App;
import dev.offload.support.Fork;
import io.opentelemetry.api.trace.Span;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.context.annotation.Bean;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.reactive.function.server.RouterFunction;
import org.springframework.web.reactive.function.server.RouterFunctions;
import org.springframework.web.reactive.function.server.ServerResponse;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Runs a service under the OpenTelemetry Java agent, with its exporters off. */
class OpenTelemetryAgentIT {
    private static final String TRACE = "0af7651916cd43dd8448eb211c80319c";
    private static final List<String> PATHS = List.of(
            "plain", "mono", "body", "rows", "route", "call", "stream", "executor", "scheduler", "bean", "future");

    @ParameterizedTest
    @ValueSource(strings = {"auto", "limited"})
    void traceIsKeptThroughEveryInterface(String propagation) {
        try (Fork fork = Fork.of(OpenTelemetryAgentIT.class)
                .options(
                        "-javaagent:" + Fork.jar("opentelemetry-javaagent"),
                        // The test's own client would replace the traceparent header.
                        "-Dotel.instrumentation.java-http-client.enabled=false",
                        "-Dotel.traces.exporter=none",
                        "-Dotel.metrics.exporter=none",
                        "-Dotel.logs.exporter=none")
                .without("opentelemetry-javaagent")
                .start(propagation)) {
            assertThat(fork.awaitExit()).as(fork.output()).isZero();
            assertThat(fork.output().lines().filter(line -> line.startsWith("traced ")))
                    .containsExactlyElementsOf(PATHS.stream()
                            .map(path -> "traced " + path + " [" + TRACE + "]")
                            .toList());
        }
    }

    public static void main(String[] arguments) {
        try (App app = App.webFlux(Handlers.class, Service.class)
                .properties("spring.reactor.context-propagation=" + arguments[0])
                .start()) {
            for (String path : PATHS) {
                String body = app.send(app.request("/" + path, "traceparent", "00-" + TRACE + "-b7ad6b7169203331-01")
                                .expectContinue(path.equals("body"))
                                .POST(java.net.http.HttpRequest.BodyPublishers.ofString("text")))
                        .body();
                System.out.println(
                        "traced " + path + " " + body.lines().distinct().toList());
            }
        }
        System.exit(0);
    }

    private static String trace() {
        return Span.current().getSpanContext().getTraceId() + "\n";
    }

    @Blocking
    static class Service {
        public Mono<String> mono() {
            return Mono.just(trace());
        }

        public CompletableFuture<String> future() {
            return CompletableFuture.completedFuture(trace());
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

        @Bean
        @Blocking
        RouterFunction<ServerResponse> routes() {
            return RouterFunctions.route()
                    .POST("/route", request -> ServerResponse.ok().bodyValue(trace()))
                    .build();
        }

        @Blocking
        @PostMapping("/plain")
        String plain() {
            return trace();
        }

        @Blocking
        @PostMapping("/mono")
        Mono<String> mono() {
            return Mono.just(trace());
        }

        @Blocking
        @PostMapping("/body")
        String body(@RequestBody String body) {
            return trace();
        }

        @Blocking
        @PostMapping("/rows")
        Flux<String> rows() {
            return Flux.range(0, 50_000).map(i -> trace());
        }

        @PostMapping("/call")
        Mono<String> call() {
            return offload.call(() -> trace());
        }

        @PostMapping("/stream")
        Flux<String> stream() {
            return offload.stream(() -> Stream.generate(() -> trace()).limit(1_000));
        }

        @PostMapping("/executor")
        CompletableFuture<String> executor() {
            CompletableFuture<String> result = new CompletableFuture<>();
            offload.executor().execute(() -> result.complete(trace()));
            return result;
        }

        @PostMapping("/scheduler")
        Mono<String> scheduler() {
            return Mono.fromCallable(() -> trace()).subscribeOn(offload.scheduler());
        }

        @PostMapping("/bean")
        Mono<String> bean() {
            return service.mono();
        }

        @PostMapping("/future")
        CompletableFuture<String> future() {
            return service.future();
        }
    }
}
