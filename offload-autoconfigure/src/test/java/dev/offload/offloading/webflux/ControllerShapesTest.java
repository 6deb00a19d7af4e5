package dev.offload.offloading.webflux;

import static dev.offload.support.Eventually.eventually;
import static dev.offload.support.Where.headers;
import static dev.offload.support.Where.now;
import static dev.offload.support.Where.on;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.offload.Blocking;
import dev.offload.NonBlocking;
import dev.offload.Offload;
import dev.offload.support.App;
import dev.offload.support.Meters;
import jakarta.validation.constraints.Min;
import java.io.IOException;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Flow;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.reactivestreams.FlowAdapters;
import org.reactivestreams.Publisher;
import org.springframework.boot.SpringBootVersion;
import org.springframework.core.MethodParameter;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.core.io.Resource;
import org.springframework.format.FormatterRegistry;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.http.server.reactive.HttpHandler;
import org.springframework.http.server.reactive.HttpHandlerDecoratorFactory;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.ModelAttribute;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.bind.annotation.RestControllerAdvice;
import org.springframework.web.method.annotation.HandlerMethodValidationException;
import org.springframework.web.reactive.BindingContext;
import org.springframework.web.reactive.config.WebFluxConfigurer;
import org.springframework.web.reactive.result.method.HandlerMethodArgumentResolver;
import org.springframework.web.reactive.result.method.annotation.ArgumentResolverConfigurer;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebSession;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

class ControllerShapesTest extends ServerTest {

    private static final String HERE = on("default");

    @Override
    App.Builder application() {
        return App.webFlux(Shapes.class, Whole.class, Implementation.class, LateModel.class, Advice.class, Config.class)
                .properties("offload.schedulers.jdbc.max-concurrency=2");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "plain", "entity", "mono-eager", "mono-lazy", "mono-entity", "flux-eager", "flux-lazy", "entity-flux",
                        "publisher",
                "flow", "future", "stage", "resource", "writes-itself", "converted?value=x", "resolved", "session",
                        "validated?n=1",
                "late-model", "late-attribute", "from-interface", "inherited", "whole"
            })
    void handlerRunsOnTheSchedulerWithItsContextAndIsAdmittedOnce(String path) {
        Meters.awaitIdle(app);
        double before = Meters.read(app, "offload.task.wait");

        assertThat(app.get("/" + path, headers()).body()).isEqualTo(HERE);

        Meters.awaitIdle(app);
        assertThat(Meters.read(app, "offload.task.wait")).isEqualTo(before + 1);
    }

    @Test
    void voidHandlerRunsOnTheScheduler() {
        HttpResponse<String> response = app.get("/void", headers());

        assertThat(response.statusCode()).isEqualTo(204);
        assertThat(response.headers().firstValue("Where")).contains(HERE);
    }

    @Test
    void resultIsEncodedOnTheScheduler() {
        assertThat(app.get("/getter", headers()).body()).isEqualTo("{\"where\":\"" + HERE + "\"}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"named", "composed", "nearest"})
    void nearestAnnotationNamesTheScheduler(String path) {
        assertThat(app.get("/" + path, headers()).body()).isEqualTo(on("jdbc"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"unannotated", "exempt", "exempt-override"})
    void otherHandlersKeepTheirThread(String path) {
        assertThat(app.get("/" + path, headers()).body())
                .startsWith("reactor-http-")
                .contains(idOnTheLoop());
    }

    @ParameterizedTest
    @ValueSource(strings = {"call", "run", "stream"})
    void offloadBeanCarriesTheRequestAfterAnAsynchronousBoundary(String path) {
        assertThat(app.get("/" + path, headers()).body()).isEqualTo(HERE);
    }

    @ParameterizedTest
    @ValueSource(strings = {"plain", "mono", "mono-late", "flux", "future", "getter"})
    void exceptionReachesTheControllersHandlerOnTheScheduler(String shape) {
        assertThat(app.get("/throws/" + shape, headers()).body()).isEqualTo("local " + HERE);
    }

    @Test
    void checkedExceptionReachesAdviceUnwrapped() {
        assertThat(app.get("/throws/checked", headers()).body()).isEqualTo("advice disk " + HERE);
    }

    @Test
    void handlerOfAFailedValidationHasTheLocale() {
        assertThat(app.get("/validated?n=0", headers()).body()).isEqualTo("invalid " + HERE);
    }

    @ParameterizedTest
    @ValueSource(strings = {"unhandled", "fatal", "fatal-mono"})
    void unhandledErrorIsA500(String path) {
        assertThat(app.get("/throws/" + path).statusCode()).isEqualTo(500);
    }

    @ParameterizedTest
    @ValueSource(strings = {"plain", "void", "flux-lazy", "call", "throws/plain", "throws/unhandled"})
    void responseEndsOnTheLoopWhereTheServerWouldOtherwiseLoseRequests(String path) {
        assumeTrue(SpringBootVersion.getVersion().startsWith("3."), "only Boot 3 has that Reactor Netty");
        app.get("/" + path, "Id", path);

        eventually(() -> assertThat(app.bean(Config.class).endedOn.get(path)).startsWith("reactor-http-"));
    }

    @Test
    void badArgumentIsA400() {
        assertThat(app.get("/converted").statusCode()).isEqualTo(400);
    }

    @Test
    void unfitRequestIdGivesWayToTheServers() {
        for (String id : List.of("x".repeat(201), "two words", "tab\there", "")) {
            assertThat(app.get("/plain", "X-Request-Id", id).body()).matches("offload-default/\\p{XDigit}+-\\d+/.*");
        }
        assertThat(app.get("/plain", "X-Request-Id", "x".repeat(200)).body()).contains("/" + "x".repeat(200) + "/");
    }

    private static <T> Mono<T> later(T value) {
        return Mono.just(value).delayElement(Duration.ofMillis(5));
    }

    record Converted(String where) {}

    record Resolved() {}

    static class Lazy {
        public String getWhere() {
            return now();
        }
    }

    static class Broken {
        public String getWhere() {
            throw new ArithmeticException();
        }
    }

    @Retention(RetentionPolicy.RUNTIME)
    @Blocking("JDBC")
    @interface OnJdbc {}

    @RestController
    static class Shapes {

        private final Offload offload;

        Shapes(Offload offload) {
            this.offload = offload;
        }

        @Blocking
        @GetMapping("/plain")
        String plain() {
            return now();
        }

        @Blocking
        @GetMapping("/void")
        @ResponseStatus(HttpStatus.NO_CONTENT)
        void nothing(ServerHttpResponse response) {
            response.getHeaders().set("Where", now());
        }

        @Blocking
        @GetMapping("/entity")
        ResponseEntity<String> entity() {
            return ResponseEntity.ok(now());
        }

        @Blocking
        @GetMapping("/mono-eager")
        Mono<String> monoEager() {
            return Mono.just(now());
        }

        @Blocking
        @GetMapping("/mono-lazy")
        Mono<String> monoLazy() {
            return Mono.fromCallable(() -> now());
        }

        @Blocking
        @GetMapping("/mono-entity")
        Mono<ResponseEntity<String>> monoEntity() {
            return Mono.fromCallable(() -> ResponseEntity.ok(now()));
        }

        @Blocking
        @GetMapping("/flux-eager")
        Flux<String> fluxEager() {
            return Flux.just(now());
        }

        @Blocking
        @GetMapping("/flux-lazy")
        Flux<String> fluxLazy() {
            return Flux.range(0, 1).map(i -> now());
        }

        @Blocking
        @GetMapping("/entity-flux")
        ResponseEntity<Flux<String>> entityFlux() {
            return ResponseEntity.ok(fluxLazy());
        }

        @Blocking
        @GetMapping("/publisher")
        Publisher<String> publisher() {
            return fluxLazy();
        }

        @Blocking
        @GetMapping("/flow")
        Flow.Publisher<String> flow() {
            return FlowAdapters.toFlowPublisher(fluxLazy());
        }

        @Blocking
        @GetMapping("/future")
        CompletableFuture<String> future() {
            return CompletableFuture.completedFuture(now());
        }

        @Blocking
        @GetMapping("/stage")
        CompletionStage<String> stage() {
            return future();
        }

        @Blocking
        @GetMapping("/resource")
        Resource resource() {
            return new ByteArrayResource(now().getBytes(UTF_8));
        }

        @Blocking
        @GetMapping("/writes-itself")
        Mono<Void> writesItself(ServerHttpResponse response) {
            return response.writeWith(
                    fluxLazy().map(text -> response.bufferFactory().wrap(text.getBytes(UTF_8))));
        }

        @Blocking
        @GetMapping("/getter")
        Lazy getter() {
            return new Lazy();
        }

        @Blocking
        @GetMapping("/converted")
        String converted(@RequestParam Converted value) {
            return value.where();
        }

        @Blocking
        @GetMapping("/resolved")
        String resolved(Resolved value) {
            return now();
        }

        @Blocking
        @GetMapping("/session")
        String session(WebSession session) {
            return now();
        }

        @Blocking
        @GetMapping("/validated")
        String validated(@RequestParam @Min(1) int n) {
            return now();
        }

        @Blocking("jdbc")
        @GetMapping("/named")
        String named() {
            return now();
        }

        @OnJdbc
        @GetMapping("/composed")
        String composed() {
            return now();
        }

        @GetMapping("/unannotated")
        String unannotated() {
            return now();
        }

        @GetMapping("/call")
        Mono<String> call() {
            return later(1).flatMap(i -> offload.call(() -> now()));
        }

        @GetMapping("/run")
        Mono<String> run() {
            StringBuilder seen = new StringBuilder();
            return later(1).then(offload.run(() -> seen.append(now()))).then(Mono.fromSupplier(seen::toString));
        }

        @GetMapping("/stream")
        Flux<String> stream() {
            return later(1).thenMany(offload.stream(() -> Stream.of(1).map(i -> now())));
        }

        @Blocking
        @GetMapping("/throws/plain")
        String throwsPlain() {
            throw new ArithmeticException();
        }

        @Blocking
        @GetMapping("/throws/mono")
        Mono<String> throwsMono() {
            return Mono.error(new ArithmeticException());
        }

        @Blocking
        @GetMapping("/throws/mono-late")
        Mono<String> throwsLate() {
            return later(1).then(throwsMono());
        }

        @Blocking
        @GetMapping("/throws/flux")
        Flux<String> throwsFlux() {
            return Flux.error(new ArithmeticException());
        }

        @Blocking
        @GetMapping("/throws/future")
        CompletableFuture<String> throwsFuture() {
            return CompletableFuture.failedFuture(new ArithmeticException());
        }

        @Blocking
        @GetMapping("/throws/getter")
        Broken throwsInGetter() {
            return new Broken();
        }

        @Blocking
        @GetMapping("/throws/checked")
        Mono<String> throwsChecked() throws IOException {
            throw new IOException("disk");
        }

        @Blocking
        @GetMapping("/throws/unhandled")
        String throwsUnhandled() {
            throw new UnsupportedOperationException();
        }

        @Blocking
        @GetMapping("/throws/fatal")
        String throwsFatal() {
            throw new NoClassDefFoundError("gone");
        }

        @Blocking
        @GetMapping("/throws/fatal-mono")
        Mono<String> throwsFatalLater() {
            return Mono.fromCallable(this::throwsFatal);
        }

        @ExceptionHandler(ArithmeticException.class)
        String local() {
            return "local " + now();
        }

        @ExceptionHandler(HandlerMethodValidationException.class)
        String invalid() {
            return "invalid " + now();
        }
    }

    abstract static class Base {
        @GetMapping("/inherited")
        String inherited() {
            return now();
        }

        @Blocking
        @GetMapping("/exempt-override")
        String overridden() {
            return "base";
        }
    }

    @Blocking
    @RestController
    static class Whole extends Base {
        @GetMapping("/whole")
        String whole() {
            return now();
        }

        @Blocking("jdbc")
        @GetMapping("/nearest")
        String nearest() {
            return now();
        }

        @NonBlocking
        @GetMapping("/exempt")
        String exempt() {
            return now();
        }

        @NonBlocking
        @Override
        String overridden() {
            return now();
        }
    }

    interface Api<T> {
        @Blocking
        @GetMapping("/from-interface")
        T fromInterface();
    }

    @RestController
    static class Implementation implements Api<String> {
        @Override
        public String fromInterface() {
            return now();
        }
    }

    @Blocking
    @RestController
    static class LateModel {
        @ModelAttribute
        Mono<Void> prepare(Model model) {
            return later(1).then();
        }

        @ModelAttribute("late")
        Mono<Resolved> late() {
            return later(new Resolved());
        }

        @GetMapping("/late-model")
        String model() {
            return now();
        }

        @GetMapping("/late-attribute")
        String attribute(@ModelAttribute("late") Resolved late) {
            return now();
        }
    }

    @RestControllerAdvice
    static class Advice {
        @ExceptionHandler
        String global(IOException error) {
            return "advice " + error.getMessage() + " " + now();
        }
    }

    static class Config implements WebFluxConfigurer, HttpHandlerDecoratorFactory {
        final Map<String, String> endedOn = new ConcurrentHashMap<>();

        @Override
        public HttpHandler apply(HttpHandler handler) {
            return (request, response) -> handler.handle(request, response)
                    .doOnTerminate(() ->
                            endedOn.put(String.valueOf(request.getHeaders().getFirst("Id")), now()));
        }

        @Override
        public void addFormatters(FormatterRegistry registry) {
            registry.addConverter(String.class, Converted.class, text -> new Converted(now()));
        }

        @Override
        public void configureArgumentResolvers(ArgumentResolverConfigurer resolvers) {
            resolvers.addCustomResolver(new HandlerMethodArgumentResolver() {
                @Override
                public boolean supportsParameter(MethodParameter parameter) {
                    return parameter.getParameterType() == Resolved.class;
                }

                @Override
                public Mono<Object> resolveArgument(
                        MethodParameter parameter, BindingContext binding, ServerWebExchange exchange) {
                    return later(new Resolved());
                }
            });
        }
    }
}
