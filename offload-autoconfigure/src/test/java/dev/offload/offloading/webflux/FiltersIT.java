package dev.offload.offloading.webflux;

import static dev.offload.support.Eventually.eventually;
import static dev.offload.support.Where.headers;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.Blocking;
import dev.offload.Offload;
import dev.offload.support.App;
import dev.offload.support.EntryPointContract.Work;
import dev.offload.support.Gate;
import dev.offload.support.HttpContract;
import dev.offload.support.Meters;
import dev.offload.support.RawClient;
import dev.offload.support.Where;
import java.io.IOException;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.MDC;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.annotation.Bean;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;

class FiltersIT {
    private static final String LOOP = "reactor-http-";
    private static final Queue<String> EVENTS = new ConcurrentLinkedQueue<>();

    private static Mono<Void> answer(ServerWebExchange exchange, Work work) {
        String text = work.run(exchange.getRequest().getQueryParams().getFirst("command"));
        ServerHttpResponse response = exchange.getResponse();
        return response.writeWith(Mono.just(response.bufferFactory().wrap(text.getBytes(UTF_8))));
    }

    @Blocking("contract")
    static class AnsweringFilter implements WebFilter, Ordered {
        @Autowired
        Work work;

        @Override
        public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
            return answer(exchange, work);
        }

        @Override
        public int getOrder() {
            return 0;
        }
    }

    static class AnsweringLambda {
        @Bean
        @Blocking("contract")
        WebFilter answering(Work work) {
            return (exchange, chain) -> answer(exchange, work);
        }
    }

    static class HandWritten {
        @Bean
        WebFilter answering(Work work, Offload offload) {
            return (exchange, chain) ->
                    offload.on("contract").call(() -> answer(exchange, work)).flatMap(written -> written);
        }
    }

    @Nested
    class FilterClass extends HttpContract {
        @Override
        protected App.Builder application(Class<?> components) {
            return App.webFlux(components, AnsweringFilter.class);
        }
    }

    @Nested
    class FilterBeanMethod extends HttpContract {
        @Override
        protected App.Builder application(Class<?> components) {
            return App.webFlux(components, AnsweringLambda.class);
        }
    }

    @Nested
    class OffloadCallInAFilter extends HttpContract {
        @Override
        protected App.Builder application(Class<?> components) {
            return App.webFlux(components, HandWritten.class);
        }
    }

    @Nested
    class Chain extends ServerTest {
        @Override
        App.Builder application() {
            return App.webFlux(Filters.class, Handlers.class)
                    .properties("offload.schedulers.filters.max-concurrency=1", "offload.context.mdc-keys=tenant");
        }

        @BeforeEach
        void forget() {
            Meters.awaitIdle(app);
            EVENTS.clear();
        }

        @ParameterizedTest
        @ValueSource(strings = {"pass", "mutate", "after", "session", "block", "hand-written"})
        void handlerStartsOnALoopAndGetsItsBodyThere(String style) throws IOException {
            try (RawClient client = new RawClient(app, "POST /body", headers("Style", style, "Content-Length", "4"))) {
                eventually(() -> assertThat(EVENTS).anyMatch(event -> event.startsWith("handler")));
                client.send("text");

                assertThat(client.readAll())
                        .contains("200 OK", "text on " + LOOP)
                        .doesNotContain("offload-");
            }
            assertThat(EVENTS)
                    .filteredOn(event -> event.startsWith("handler"))
                    .singleElement()
                    .asString()
                    .contains(LOOP, idOnTheLoop());
        }

        @Test
        void filtersOwnCodeRunsOnItsSchedulerBeforeAndAfterTheChain() {
            app.get("/where", headers("Style", "after"));

            String own = Where.on("filters");
            eventually(() -> assertThat(EVENTS)
                    .containsExactly("first", "before " + own, "last", "commit " + own, "after " + own));
        }

        @Test
        void sessionArrivesOnTheFiltersScheduler() {
            app.get("/where", headers("Style", "session"));

            assertThat(EVENTS).contains("session " + Where.on("filters"));
        }

        @Test
        void changesToTheExchangeAndTheContextReachTheHandler() {
            assertThat(app.get("/annotated", headers("Style", "mutate")).body())
                    .isEqualTo(Where.on("default") + " added acme");
        }

        @ParameterizedTest
        @ValueSource(strings = {"pass", "after"})
        void chainHoldsNoPermitAndIsCancelledWhileTheFiltersSchedulerIsFull(String style) throws IOException {
            try (Gate gate = new Gate()) {
                try (RawClient _ = new RawClient(app, "GET /never", "Style", style)) {
                    eventually(() -> assertThat(EVENTS).contains("subscribed"));
                    app.bean(Offload.class).on("filters").call(gate::pass).subscribe();
                    gate.awaitArrivals(1);
                }
                eventually(() -> assertThat(EVENTS).anyMatch(event -> event.startsWith("cancelled " + LOOP)));
            }
            Meters.awaitIdle(app);
            assertThat(EVENTS).noneMatch(event -> event.startsWith("after"));
        }

        @Test
        void filterSeesTheChainsErrorOnItsScheduler() {
            assertThat(app.get("/missing", headers("Style", "after")).statusCode())
                    .isEqualTo(404);
            assertThat(EVENTS).contains("error " + Where.on("filters"));
        }
    }

    @Nested
    class LimitedChain extends Chain {
        @Override
        String propagation() {
            return "limited";
        }
    }

    static class Filters {
        @Bean
        @Order(3)
        WebFilter last() {
            return (exchange, chain) -> {
                EVENTS.add("last");
                return chain.filter(exchange);
            };
        }

        @Bean
        @Order(1)
        WebFilter first() {
            return (exchange, chain) -> {
                EVENTS.add("first");
                return chain.filter(exchange);
            };
        }

        @Bean
        WebFilter handWritten(Offload offload) {
            return (exchange, chain) ->
                    "hand-written".equals(exchange.getRequest().getHeaders().getFirst("Style"))
                            ? offload.call(() -> "key").flatMap(key -> chain.filter(exchange))
                            : chain.filter(exchange);
        }

        @Bean
        @Order(2)
        @Blocking("filters")
        WebFilter offloaded() {
            return (exchange, chain) -> {
                record("before");
                return switch (exchange.getRequest().getHeaders().getFirst("Style")) {
                    case "mutate" ->
                        chain.filter(exchange.mutate()
                                        .request(request -> request.header("Added", "added"))
                                        .build())
                                .contextWrite(Context.of("tenant", "acme"));
                    case "after" -> {
                        exchange.getResponse().beforeCommit(() -> Mono.fromRunnable(() -> record("commit")));
                        yield chain.filter(exchange)
                                .doOnError(error -> record("error"))
                                .then(Mono.fromRunnable(() -> record("after")));
                    }
                    case "session" ->
                        exchange.getSession()
                                .doOnNext(session -> record("session"))
                                .then(chain.filter(exchange));
                    case "block" ->
                        Mono.fromRunnable(() -> chain.filter(exchange).block());
                    default -> chain.filter(exchange);
                };
            };
        }
    }

    private static void record(String event) {
        EVENTS.add(event + " " + Where.now());
    }

    @RestController
    static class Handlers {
        @GetMapping("/where")
        String where() {
            return Where.now();
        }

        @Blocking
        @GetMapping("/annotated")
        String annotated(@RequestHeader("Added") String added) {
            return Where.now() + " " + added + " " + MDC.get("tenant");
        }

        @PostMapping("/body")
        Mono<String> body(@RequestBody Mono<String> body) {
            record("handler");
            return body.map(text -> text + " on " + Where.now());
        }

        @GetMapping("/never")
        Mono<String> never() {
            return Mono.<String>never()
                    .doOnSubscribe(subscription -> EVENTS.add("subscribed"))
                    .doOnCancel(() -> record("cancelled"));
        }
    }
}
