package dev.offload.offloading.webflux;

import static dev.offload.support.Where.headers;
import static dev.offload.support.Where.now;
import static dev.offload.support.Where.on;
import static org.assertj.core.api.Assertions.assertThat;
import static org.springframework.web.reactive.function.server.RouterFunctions.route;
import static org.springframework.web.reactive.function.server.ServerResponse.ok;

import dev.offload.Blocking;
import dev.offload.support.App;
import dev.offload.support.Meters;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RestControllerAdvice;
import org.springframework.web.reactive.function.server.RouterFunction;
import org.springframework.web.reactive.function.server.ServerRequest;
import org.springframework.web.reactive.function.server.ServerResponse;
import org.springframework.web.server.ResponseStatusException;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

class RoutesTest extends ServerTest {

    private static final String HERE = on("default");

    @Override
    App.Builder application() {
        return App.webFlux(Routes.class, AllRoutes.class, Handler.class, Advice.class)
                .properties("offload.schedulers.jdbc.max-concurrency=2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"/bean", "/bean/lazy", "/bean/handler", "/handler", "/handler/lazy", "/class"})
    void routeRunsOnTheSchedulerWithItsContextAndIsAdmittedOnce(String path) {
        Meters.awaitIdle(app);
        double before = Meters.read(app, "offload.task.wait");

        assertThat(app.get(path, headers()).body()).isEqualTo(HERE);

        Meters.awaitIdle(app);
        assertThat(Meters.read(app, "offload.task.wait")).isEqualTo(before + 1);
    }

    @Test
    void nestedRouteKeepsItsPathVariables() {
        assertThat(app.get("/bean/7/8", headers()).body()).isEqualTo("7 8 " + HERE);
    }

    @Test
    void handlersAnnotationWinsOverTheRouters() {
        assertThat(app.get("/bean/jdbc", headers()).body()).isEqualTo(on("jdbc"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"/bean/rows", "/handler/rows"})
    void everyRowOfAStreamIsProducedOnTheScheduler(String path) {
        assertThat(app.get(path, headers()).body().lines()).hasSize(50_000).containsOnly(HERE);
    }

    @ParameterizedTest
    @ValueSource(strings = {"/bean/throws", "/handler/throws"})
    void exceptionReachesAdviceOnTheScheduler(String path) {
        assertThat(app.get(path, headers()).body()).isEqualTo("advice " + HERE);
    }

    @Test
    void errorInTheBodySkipsAdviceAsItDoesWithoutTheAnnotation() {
        assertThat(app.get("/bean/broken-body").statusCode()).isEqualTo(500);
        assertThat(app.get("/broken-body").statusCode()).isEqualTo(500);
    }

    @Test
    void filterThatGivesUpOnTheHandlerAnswersInItsPlace() {
        assertThat(app.get("/impatient").statusCode()).isEqualTo(408);
    }

    @Test
    void otherRoutesStayOnTheLoop() {
        assertThat(app.get("/unannotated", headers()).body())
                .startsWith("reactor-http-")
                .contains(idOnTheLoop());
        assertThat(app.get("/throws").body()).startsWith("advice reactor-http-");
        assertThat(app.get("/nowhere").statusCode()).isEqualTo(404);
    }

    @Blocking
    static class Handler {
        public Mono<ServerResponse> eager(ServerRequest request) {
            return ok().bodyValue(now());
        }

        public Mono<ServerResponse> lazy(ServerRequest request) {
            return ok().body(Mono.fromCallable(() -> now()), String.class);
        }

        @Blocking("jdbc")
        public Mono<ServerResponse> jdbc(ServerRequest request) {
            return lazy(request);
        }

        public Mono<ServerResponse> rows(ServerRequest request) {
            return ok().body(Flux.range(0, 50_000).map(i -> now() + "\n"), String.class);
        }

        public Mono<ServerResponse> never(ServerRequest request) {
            return Mono.never();
        }

        public Mono<ServerResponse> fails(ServerRequest request) {
            return Mono.delay(Duration.ofMillis(5)).then(Mono.error(new ArithmeticException()));
        }
    }

    @Configuration
    static class Routes {
        @Bean
        @Blocking
        RouterFunction<ServerResponse> annotated(Handler proxied) {
            Handler bare = new Handler();
            return route().GET("/bean", bare::eager)
                    .GET("/bean/lazy", bare::lazy)
                    .GET("/bean/rows", bare::rows)
                    .GET("/bean/throws", bare::fails)
                    .GET("/bean/broken-body", Routes::brokenBody)
                    .GET("/bean/handler", proxied::lazy)
                    .GET("/bean/jdbc", proxied::jdbc)
                    .path(
                            "/bean/{a}",
                            nested -> nested.GET(
                                    "/{b}",
                                    request -> ok().bodyValue(request.pathVariable("a") + " "
                                            + request.pathVariable("b") + " " + now())))
                    .build();
        }

        @Bean
        RouterFunction<ServerResponse> plain(Handler handler) {
            return route().GET("/handler", handler::eager)
                    .GET("/handler/lazy", handler::lazy)
                    .GET("/handler/rows", handler::rows)
                    .GET("/handler/throws", handler::fails)
                    .GET(
                            "/impatient",
                            request -> handler.never(request)
                                    .timeout(
                                            Duration.ofMillis(50),
                                            Mono.error(new ResponseStatusException(HttpStatus.REQUEST_TIMEOUT))))
                    .GET("/unannotated", new Handler()::eager)
                    .GET("/broken-body", Routes::brokenBody)
                    .GET("/throws", request -> Mono.error(new ArithmeticException()))
                    .build();
        }

        private static Mono<ServerResponse> brokenBody(ServerRequest request) {
            return ok().body(Flux.error(new ArithmeticException()), String.class);
        }
    }

    @Blocking
    static class AllRoutes {
        @Bean
        static RouterFunction<ServerResponse> byClass() {
            return route().GET("/class", new Handler()::eager).build();
        }
    }

    @RestControllerAdvice
    static class Advice {
        @ExceptionHandler(ArithmeticException.class)
        String global() {
            return "advice " + now();
        }
    }
}
