package dev.offload.offloading.client;

import static dev.offload.support.Eventually.eventually;
import static dev.offload.support.Where.headers;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.Blocking;
import dev.offload.Offload;
import dev.offload.support.App;
import dev.offload.support.Gate;
import dev.offload.support.Meters;
import dev.offload.support.RawClient;
import dev.offload.support.Where;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.MDC;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.context.annotation.Bean;
import org.springframework.data.repository.Repository;
import org.springframework.http.client.reactive.ReactorClientHttpConnector;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.reactive.function.client.WebClient;
import org.springframework.web.reactive.function.client.support.WebClientAdapter;
import org.springframework.web.service.annotation.GetExchange;
import org.springframework.web.service.invoker.HttpServiceProxyFactory;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Schedulers;
import reactor.netty.DisposableServer;
import reactor.netty.http.client.HttpClient;
import reactor.netty.http.server.HttpServer;
import reactor.netty.resources.ConnectionProvider;
import reactor.util.context.Context;

/** The scheduler has one permit and no queue, so a continuation that needed either would hang or be rejected. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ClientsIT {
    private static final Queue<Sinks.One<String>> HELD = new ConcurrentLinkedQueue<>();
    private static DisposableServer upstream;
    private App app;

    String propagation() {
        return "auto";
    }

    @BeforeAll
    void start() {
        upstream = HttpServer.create()
                .host("127.0.0.1")
                .route(routes -> routes.get("/text", (request, response) -> response.sendString(Mono.just("text")))
                        .get(
                                "/lines",
                                (request, response) ->
                                        response.sendString(Flux.range(0, 2_000).map(n -> n + "\n")))
                        .get("/held", (request, response) -> {
                            Sinks.One<String> answer = Sinks.one();
                            HELD.add(answer);
                            return response.sendString(answer.asMono());
                        }))
                .bindNow();
        app = App.webFlux(Clients.class, Handlers.class)
                .properties(
                        "spring.reactor.context-propagation=" + propagation(),
                        "offload.context.mdc-keys=tenant",
                        "offload.schedulers.default.max-concurrency=1",
                        "offload.schedulers.default.queue-capacity=0")
                .start();
    }

    @AfterEach
    void awaitIdle() {
        Meters.awaitIdle(app);
    }

    @AfterAll
    void stop() {
        app.close();
        upstream.disposeNow();
    }

    @ParameterizedTest
    @ValueSource(strings = {"bean", "builder", "interface", "repository", "error", "no-body", "exchange", "twice"})
    void codeAfterTheCallRunsOnTheSchedulerWithItsContext(String client) {
        assertThat(app.get("/returned/" + client, headers()).body()).isEqualTo(Where.on("default"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"bean", "builder", "interface", "repository", "error", "no-body", "exchange", "twice"})
    void callThatIsAwaitedWorksWithOnePermit(String client) {
        assertThat(app.get("/block/" + client, headers()).body()).startsWith("offload-default/");
        awaitIdle();
        assertThat(app.get("/join/" + client, headers()).body()).startsWith("offload-default/");
    }

    @ParameterizedTest
    @ValueSource(strings = {"bean", "interface", "repository"})
    void handlerWithoutTheAnnotationIsLeftAlone(String client) {
        assertThat(app.get("/plain/" + client).body())
                .doesNotContain("offload-")
                .contains("/");
    }

    @Test
    void everyElementOfABodyArrivesInOrderWithTheSubscribersContext() {
        assertThat(app.get("/lines", headers()).body()).isEqualTo("true [" + Where.on("default") + " acme]");
    }

    @Test
    void continuationWaitsForAFullSchedulerAndIsNotRejected() {
        CompletableFuture<HttpResponse<String>> answer = app.getAsync("/returned/held", headers());
        try (Gate gate = new Gate()) {
            answerWhileFull(gate);
            assertThat(answer).isNotDone();
        }
        assertThat(answer.join().body()).isEqualTo(Where.on("default"));
    }

    @Test
    void responseThatNobodyTakesFreesItsConnection() throws IOException {
        try (Gate gate = new Gate()) {
            try (RawClient _ = new RawClient(app, "GET /returned/held")) {
                answerWhileFull(gate);
            }
            Meters.await(app, 1, "offload.task.cancellations");
        }
        awaitIdle();

        assertThat(app.get("/returned/bean", headers()).body()).isEqualTo(Where.on("default"));
    }

    private void answerWhileFull(Gate gate) {
        eventually(() -> assertThat(HELD).hasSize(1));
        awaitIdle();
        app.bean(Offload.class).call(gate::pass).subscribe();
        gate.awaitArrivals(1);
        HELD.remove().tryEmitValue("late").orThrow();
        Meters.await(app, 1, "offload.scheduler.queued");
    }

    interface Api {
        @GetExchange("/text")
        Mono<String> text();
    }

    interface Rows {
        Flux<String> findAll();
    }

    static class Clients {
        static String url() {
            return "http://127.0.0.1:" + upstream.port();
        }

        /** With one connection. */
        @Bean
        WebClient client() {
            return WebClient.builder()
                    .baseUrl(url())
                    .clientConnector(
                            new ReactorClientHttpConnector(HttpClient.create(ConnectionProvider.create("one", 1))))
                    .filter((request, next) -> next.exchange(request).delayElement(Duration.ofNanos(1)))
                    .build();
        }

        @Bean
        Api api() {
            return HttpServiceProxyFactory.builderFor(WebClientAdapter.create(WebClient.create(url())))
                    .build()
                    .createClient(Api.class);
        }

        /** A proxy as Spring Data makes it, for a driver with threads of its own. */
        @Bean
        Rows rows() {
            ProxyFactory factory =
                    new ProxyFactory((Rows) () -> Flux.just("row").publishOn(Schedulers.parallel()));
            factory.addInterface(Repository.class);
            return (Rows) factory.getProxy();
        }
    }

    @RestController
    static class Handlers {
        private final WebClient bean;
        private final Map<String, Supplier<Mono<?>>> calls;

        Handlers(WebClient bean, WebClient.Builder builder, Api api, Rows rows) {
            this.bean = bean;
            WebClient built = builder.baseUrl(Clients.url()).build();
            this.calls = Map.of(
                    "bean", () -> get(bean, "/text"),
                    "held", () -> get(bean, "/held"),
                    "builder", () -> get(built, "/text"),
                    "interface", api::text,
                    "repository", () -> rows.findAll().last(),
                    "error", () -> get(built, "/missing").onErrorReturn("error"),
                    "no-body", () -> built.get().uri("/text").retrieve().toBodilessEntity(),
                    "exchange",
                            () -> built.get().uri("/text").exchangeToMono(response -> response.toEntity(String.class)),
                    "twice", () -> get(bean, "/text").flatMap(first -> get(built, "/text")));
        }

        private static Mono<String> get(WebClient client, String path) {
            return client.get().uri(path).retrieve().bodyToMono(String.class);
        }

        @GetMapping("/plain/{client}")
        Mono<String> plain(@PathVariable String client) {
            return calls.get(client).get().map(result -> Where.now());
        }

        @Blocking
        @GetMapping("/returned/{client}")
        Mono<String> returned(@PathVariable String client) {
            return plain(client);
        }

        @Blocking
        @GetMapping("/block/{client}")
        String block(@PathVariable String client) {
            return plain(client).block();
        }

        @Blocking
        @GetMapping("/join/{client}")
        String join(@PathVariable String client) {
            return plain(client).toFuture().join();
        }

        @Blocking
        @GetMapping("/lines")
        Mono<String> lines() {
            Set<String> places = ConcurrentHashMap.newKeySet();
            return bean.get()
                    .uri("/lines")
                    .retrieve()
                    .bodyToFlux(String.class)
                    .doOnNext(line -> places.add(Where.now() + " " + MDC.get("tenant")))
                    .contextWrite(Context.of("tenant", "acme"))
                    .index((n, line) -> line.equals(n.toString()))
                    .all(inOrder -> inOrder)
                    .map(inOrder -> inOrder + " " + places);
        }
    }
}
