package dev.offload.offloading.netty;

import static dev.offload.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.Blocking;
import dev.offload.support.App;
import dev.offload.support.Gate;
import dev.offload.support.Meters;
import dev.offload.support.Nio;
import dev.offload.support.RawClient;
import io.netty.channel.socket.nio.NioSocketChannel;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.annotation.Bean;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.http.server.reactive.ServerHttpResponseDecorator;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.reactive.function.server.RouterFunction;
import org.springframework.web.reactive.function.server.RouterFunctions;
import org.springframework.web.reactive.function.server.ServerResponse;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import reactor.core.publisher.Mono;
import reactor.netty.Connection;

/** What it means when a client's side of the connection ends, on each transport. */
@ExtendWith(OutputCaptureExtension.class)
class EndOfInputIT {
    private static final AtomicInteger RUNS = new AtomicInteger();
    private static final AtomicInteger CANCELLATIONS = new AtomicInteger();
    private static volatile Gate gate;

    @Nested
    class OnTheDefaultTransport extends Cases {
        OnTheDefaultTransport() {
            super(Handlers.class, Routes.class, FormReader.class);
        }
    }

    @Nested
    class OnNio extends Cases {
        OnNio() {
            super(Handlers.class, Routes.class, FormReader.class, Nio.class);
        }

        @Test
        void serverUsesNio() {
            assertThat(app.get("/transport").body()).isEqualTo(NioSocketChannel.class.getName());
        }
    }

    @TestInstance(TestInstance.Lifecycle.PER_CLASS)
    abstract static class Cases {
        private final Class<?>[] components;
        private int loggedBefore;
        App app;

        Cases(Class<?>... components) {
            this.components = components;
        }

        @BeforeAll
        void start() {
            app = App.webFlux(components)
                    .properties("offload.schedulers.default.max-concurrency=1")
                    .start();
        }

        @AfterAll
        void stop() {
            app.close();
        }

        @AfterEach
        void nothingWasLogged(CapturedOutput log) {
            assertThat(log.toString().substring(loggedBefore)).doesNotContain(" ERROR ", " WARN ");
        }

        @BeforeEach
        void reset(CapturedOutput log) {
            loggedBefore = log.length();
            Meters.awaitIdle(app);
            RUNS.set(0);
            CANCELLATIONS.set(0);
            gate = new Gate();
        }

        @ParameterizedTest
        @CsvSource({
            "/plain, 10",
            "/offloaded, 10",
            "/offloaded, 200000",
            "/blocks, 10",
            "/route, 10",
            "/ignores, 0",
            "/form, 10"
        })
        void postIsAnsweredAlthoughItsClientHalfCloses(String path, int bytes) throws IOException {
            for (int i = 0; i < 20; i++) {
                Meters.awaitIdle(app);
                try (RawClient client = post(path, bytes)) {
                    client.halfClose();

                    assertThat(client.readAll()).startsWith("HTTP/1.1 200").endsWith("got " + bytes);
                }
            }
            assertThat(RUNS).hasValue(20);
        }

        @ParameterizedTest
        @ValueSource(strings = {"/plain-never", "/never"})
        void handlerThatOnlyWaitsIsCancelledWhenItsClientLeaves(String path) throws IOException {
            try (RawClient _ = post(path, 10)) {
                eventually(() -> assertThat(RUNS).hasValue(1));
            }

            eventually(() -> assertThat(CANCELLATIONS).hasValue(1));
        }

        @Test
        void connectionServesLaterRequestsAndEndsAsUsual() throws IOException {
            try (RawClient client = post("/offloaded", 1)) {
                client.readUntil("got 1");
                client.send(request("/offloaded", 2));
                client.readUntil("got 2");
                client.send(request("/plain-never", 3));
                eventually(() -> assertThat(RUNS).hasValue(3));
                client.halfClose();

                assertThat(client.readAll()).isEmpty();
            }
        }

        @ParameterizedTest
        @CsvSource({
            "/offloaded, 10, 3",
            "/offloaded, 20000, 3",
            "/ignores, 20000, 3",
            "/route, 20000, 3",
            "/form, 20000, 3",
            // More in all than may be read ahead at one time.
            "/ignores, 900000, 50"
        })
        void queuedPostNeverRunsAfterItsClientLeaves(String path, int bytes, int clients) throws IOException {
            try (Gate held = gate) {
                var _ = app.getAsync("/holds");
                held.awaitArrivals(1);
                for (int i = 0; i < clients; i++) {
                    try (RawClient client = post(path, bytes)) {
                        Meters.await(app, 1, "offload.scheduler.queued");
                        client.halfClose();
                        assertThat(client.readAll()).isEmpty();
                    }
                    Meters.await(app, 0, "offload.scheduler.queued");
                }
            }
            Meters.awaitIdle(app);

            assertThat(RUNS).hasValue(0);
        }

        @Test
        void queuedPostGetsItsWholeBody() throws IOException {
            var _ = app.getAsync("/holds");
            gate.awaitArrivals(1);
            try (RawClient client = post("/offloaded", 200_000)) {
                Meters.await(app, 1, "offload.scheduler.queued");
                gate.open();

                assertThat(client.readUntil("got 200000")).startsWith("HTTP/1.1 200");
            }
        }

        private RawClient post(String path, int bytes) throws IOException {
            RawClient client = new RawClient(app);
            client.send(request(path, bytes));
            return client;
        }

        private static String request(String path, int bytes) {
            String type = path.equals("/form") ? "application/x-www-form-urlencoded" : "text/plain";
            return "POST " + path + " HTTP/1.1\r\nHost: localhost\r\nContent-Type: " + type + "\r\nContent-Length: "
                    + bytes + "\r\n\r\n" + "x".repeat(bytes);
        }
    }

    static String got(String body) {
        RUNS.incrementAndGet();
        return "got " + body.length();
    }

    @RestController
    static class Handlers {
        @PostMapping("/plain")
        String plain(@RequestBody String body) {
            return got(body);
        }

        @Blocking
        @PostMapping("/offloaded")
        String offloaded(@RequestBody String body) {
            return got(body);
        }

        @Blocking
        @PostMapping("/blocks")
        String blocks(@RequestBody Mono<String> body) {
            return got(body.block(App.DEADLINE));
        }

        @Blocking
        @PostMapping("/ignores")
        String ignores() {
            return got("");
        }

        @Blocking
        @PostMapping("/form")
        Mono<String> form(ServerWebExchange exchange) {
            return exchange.getFormData().map(form -> got(String.join("", form.keySet())));
        }

        @PostMapping("/plain-never")
        Mono<String> plainNever(@RequestBody String body) {
            return Mono.<String>never()
                    .doOnSubscribe(subscription -> RUNS.incrementAndGet())
                    .doOnCancel(CANCELLATIONS::incrementAndGet);
        }

        @Blocking
        @PostMapping("/never")
        Mono<String> never(@RequestBody String body) {
            return plainNever(body);
        }

        @Blocking
        @GetMapping("/holds")
        String holds() {
            return gate.pass();
        }

        @GetMapping("/transport")
        String transport(ServerHttpResponse response) {
            Connection connection = ServerHttpResponseDecorator.getNativeResponse(response);
            return connection.channel().getClass().getName();
        }
    }

    static class Routes {
        @Bean
        @Blocking
        RouterFunction<ServerResponse> route() {
            return RouterFunctions.route()
                    .POST(
                            "/route",
                            request -> request.bodyToMono(String.class)
                                    .flatMap(body -> ServerResponse.ok().bodyValue(got(body))))
                    .build();
        }
    }

    static class FormReader implements WebFilter {
        @Override
        public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
            return exchange.getFormData().then(Mono.defer(() -> chain.filter(exchange)));
        }
    }
}
