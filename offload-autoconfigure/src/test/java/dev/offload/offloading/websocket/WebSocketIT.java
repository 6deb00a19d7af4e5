package dev.offload.offloading.websocket;

import static dev.offload.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.Blocking;
import dev.offload.Offload;
import dev.offload.support.App;
import dev.offload.support.BufferAudit;
import dev.offload.support.Gate;
import dev.offload.support.Meters;
import dev.offload.support.NettyWebSockets;
import dev.offload.support.Where;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.context.annotation.Bean;
import org.springframework.core.annotation.Order;
import org.springframework.security.authentication.TestingAuthenticationToken;
import org.springframework.security.core.context.ReactiveSecurityContextHolder;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.cors.CorsConfiguration;
import org.springframework.web.cors.reactive.CorsConfigurationSource;
import org.springframework.web.reactive.HandlerMapping;
import org.springframework.web.reactive.handler.SimpleUrlHandlerMapping;
import org.springframework.web.reactive.socket.CloseStatus;
import org.springframework.web.reactive.socket.WebSocketHandler;
import org.springframework.web.reactive.socket.WebSocketMessage;
import org.springframework.web.reactive.socket.WebSocketSession;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class WebSocketIT {
    private static final String HERE = Where.on("default");

    /** Each test gives it its behaviour. */
    static class Handler implements WebSocketHandler {
        private volatile WebSocketHandler behaviour;

        void behave(WebSocketHandler behaviour) {
            this.behaviour = behaviour;
        }

        Mono<Void> plain(WebSocketSession session) {
            return behaviour.handle(session);
        }

        @Override
        public List<String> getSubProtocols() {
            return List.of("chat");
        }

        @Blocking
        @Override
        public Mono<Void> handle(WebSocketSession session) {
            return behaviour.handle(session);
        }
    }

    static class OwnOrigin implements WebSocketHandler, CorsConfigurationSource {
        @Override
        public List<String> getSubProtocols() {
            return List.of("chat");
        }

        @Override
        public CorsConfiguration getCorsConfiguration(ServerWebExchange exchange) {
            return new CorsConfiguration()
                    .setAllowedOriginPatterns(List.of("https://own.example"))
                    .applyPermitDefaultValues();
        }

        @Override
        public Mono<Void> handle(WebSocketSession session) {
            return answering(text -> Where.now()).handle(session);
        }
    }

    static class Factory {
        @Bean
        @Blocking
        WebSocketHandler made() {
            return new OwnOrigin();
        }

        @Bean
        HandlerMapping madeMapping(WebSocketHandler made) {
            return new SimpleUrlHandlerMapping(Map.of("/made", made), -1);
        }
    }

    @RestController
    static class Endpoints {
        final CompletableFuture<WebSocketSession> listener = new CompletableFuture<>();
        final CompletableFuture<CloseStatus> closed = new CompletableFuture<>();

        @Bean
        HandlerMapping sockets(Handler handler) {
            WebSocketHandler observed = session -> {
                session.closeStatus().doOnSuccess(closed::complete).subscribe();
                return handler.handle(session);
            };
            return new SimpleUrlHandlerMapping(
                    Map.of("/offloaded", handler, "/plain", chat(handler::plain), "/observed", chat(observed)), -1);
        }

        private static WebSocketHandler chat(WebSocketHandler handler) {
            return new WebSocketHandler() {
                @Override
                public List<String> getSubProtocols() {
                    return List.of("chat");
                }

                @Override
                public Mono<Void> handle(WebSocketSession session) {
                    return handler.handle(session);
                }
            };
        }

        @Bean
        @Order(-100)
        WebFilter user() {
            return (exchange, chain) -> chain.filter(exchange)
                    .contextWrite(ReactiveSecurityContextHolder.withAuthentication(new TestingAuthenticationToken(
                            "user-" + exchange.getRequest().getHeaders().getFirst("X-Request-Id"), "")));
        }

        @GetMapping("/broadcast")
        Mono<String> broadcast() {
            WebSocketSession session = listener.join();
            return session.send(Mono.fromSupplier(() -> session.textMessage(Where.now())))
                    .then(Mono.fromSupplier(Where::now));
        }
    }

    private App app;
    private Handler handler;

    private static App launch() {
        return App.webFlux(NettyWebSockets.class, Handler.class, Factory.class, Endpoints.class)
                .properties("offload.schedulers.default.max-concurrency=1", "server.shutdown=immediate")
                .start();
    }

    @BeforeAll
    void start() {
        app = launch();
        handler = app.bean(Handler.class);
    }

    @AfterEach
    void leavesNothingRunning() {
        Meters.awaitIdle(app);
    }

    @AfterAll
    void stop() {
        app.close();
    }

    private Client connect(String requestId) {
        return new Client(app, "/offloaded", requestId).read();
    }

    private static WebSocketHandler answering(UnaryOperator<String> answer) {
        return session -> session.send(
                session.receive().map(message -> session.textMessage(answer.apply(message.getPayloadAsText()))));
    }

    private static List<String> numbers(int count) {
        return IntStream.range(0, count).mapToObj(String::valueOf).toList();
    }

    @Test
    void sessionsShareOneThreadAndEachMessageHasItsOwnSessionsContext() throws Exception {
        handler.behave(answering(text -> text + " " + Where.now() + " "
                + SecurityContextHolder.getContext().getAuthentication().getName()));
        try (Client one = connect("r-1");
                Client two = connect("r-2")) {
            numbers(300).forEach(number -> {
                one.send(number);
                two.send(number);
            });

            for (String number : numbers(300)) {
                assertThat(one.next()).isEqualTo(number + " offload-default/r-1/fr user-r-1");
                assertThat(two.next()).isEqualTo(number + " offload-default/r-2/fr user-r-2");
            }
            assertThat(one.socket.getSubprotocol()).isEqualTo("chat");
            Meters.awaitIdle(app);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"/plain", "/offloaded"})
    void echoJoinsFragmentsAndKeepsBinaryAndEmptyMessages(String path) throws Exception {
        handler.behave(session -> session.send(session.receive().map(WebSocketMessage::retain)));
        try (Client client = new Client(app, path, "r-1").read()) {
            client.socket.sendText("in two ", false).join();
            client.send("parts").send("");
            client.socket
                    .sendBinary(ByteBuffer.wrap("bytes".getBytes(StandardCharsets.UTF_8)), true)
                    .join();

            assertThat(List.of(client.next(), client.next(), client.next()))
                    .containsExactly("in two parts", "", "bytes");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"/plain", "/offloaded"})
    void lastAnswerGoesOutBeforeTheSessionCloses(String path) throws Exception {
        handler.behave(session -> session.send(session.receive().take(1).map(message -> session.textMessage("bye"))));
        for (int i = 0; i < 20; i++) {
            try (Client client = new Client(app, path, "r-1").read().send("hello")) {
                assertThat(client.next()).isEqualTo("bye");
                assertThat(client.next()).startsWith("closed");
            }
        }
    }

    @Test
    void messagesOfAClientThatLeavesWhileItsSessionIsQueuedAreAllHandled() {
        CompletableFuture<List<String>> handled = new CompletableFuture<>();
        handler.behave(session -> session.receive()
                .map(WebSocketMessage::getPayloadAsText)
                .collectList()
                .doOnNext(handled::complete)
                .then());
        try (Gate gate = new Gate()) {
            app.bean(Offload.class).executor().execute(gate::pass);
            gate.awaitArrivals(1);
            try (Client client = new Client(app, "/observed", "r-1").read()) {
                numbers(200).forEach(client::send);
                client.leave();
            }
            // On NIO the server does not notice a close behind unread messages.
            app.bean(Endpoints.class)
                    .closed
                    .completeOnTimeout(null, 2, TimeUnit.SECONDS)
                    .join();
        }

        assertThat(handled).succeedsWithin(App.DEADLINE).isEqualTo(numbers(200));
    }

    @Test
    void everySignalOfTheSessionArrivesOnTheScheduler() throws Exception {
        Queue<String> seen = new ConcurrentLinkedQueue<>();
        Consumer<String> note = signal -> seen.add(signal + " " + Where.now());
        handler.behave(session -> {
            session.closeStatus().subscribe(status -> note.accept("status " + status.getCode()));
            return session.send(Flux.range(0, 1000).map(number -> session.textMessage(Where.now())))
                    .then(Mono.fromRunnable(() -> note.accept("sent")))
                    .thenMany(session.receive())
                    .then(Mono.fromRunnable(() -> note.accept("received")));
        });
        try (Client client = connect("r-1")) {
            for (int i = 0; i < 1000; i++) {
                assertThat(client.next()).isEqualTo(HERE);
            }
            client.leave();

            eventually(() -> assertThat(seen)
                    .containsExactlyInAnyOrder("sent " + HERE, "received " + HERE, "status 1000 " + HERE));
        }
    }

    @Test
    void handlerMayBlockOnItsOwnSendWithOnePermit() throws Exception {
        handler.behave(session -> session.receive()
                .doOnNext(message -> session.send(Flux.range(0, 200).map(number -> session.textMessage("" + number)))
                        .block(App.DEADLINE))
                .then());
        try (Client client = connect("r-1").send("go").send("again")) {
            for (int i = 0; i < 400; i++) {
                assertThat(client.next()).isEqualTo("" + i % 200);
            }
        }
    }

    @Test
    void clientThatDoesNotReadPausesTheSourceAndHoldsNoThread() {
        AtomicInteger produced = new AtomicInteger();
        CompletableFuture<String> cancelled = new CompletableFuture<>();
        String row = "x".repeat(32_000);
        handler.behave(session -> session.send(Flux.range(0, 5_000)
                .doOnNext(produced::set)
                .doOnCancel(() -> cancelled.complete(Where.now()))
                .map(number -> session.textMessage(row))));
        try (Client _ = new Client(app, "/offloaded", "r-1")) {
            awaitStandstill(produced);
            Meters.awaitIdle(app);

            assertThat(produced.get()).isLessThan(1_000);
        }
        assertThat(cancelled).succeedsWithin(App.DEADLINE).isEqualTo(HERE);
    }

    @Test
    void busyHandlerPausesItsClient() {
        AtomicInteger sent = new AtomicInteger();
        String row = "x".repeat(8_000);
        try (Gate gate = new Gate()) {
            handler.behave(session ->
                    session.receive().doOnNext(message -> gate.pass()).then());
            try (Client client = connect("r-1")) {
                Flux.range(0, 20_000)
                        .concatMap(number -> Mono.fromFuture(() -> client.socket.sendText(row, true)))
                        .subscribe(done -> sent.incrementAndGet(), aborted -> {});
                gate.awaitArrivals(1);
                awaitStandstill(sent);

                assertThat(sent.get()).isLessThan(4_000);
            }
        }
    }

    private static void awaitStandstill(AtomicInteger count) {
        AtomicInteger last = new AtomicInteger(-1);
        Awaitility.await()
                .atMost(App.DEADLINE)
                .pollInterval(Duration.ofMillis(300))
                .until(() -> count.get() > 0 && last.getAndSet(count.get()) == count.get());
    }

    @Test
    void anotherRequestThatSendsToASessionKeepsItsOwnContext() throws Exception {
        CompletableFuture<WebSocketSession> listener = app.bean(Endpoints.class).listener;
        handler.behave(session -> {
            listener.complete(session);
            return session.receive().then();
        });
        try (Client client = connect("r-1")) {
            assertThat(listener).succeedsWithin(App.DEADLINE);

            assertThat(app.get("/broadcast", "X-Request-Id", "r-2", "Accept-Language", "de")
                            .body())
                    .endsWith("/r-2/de");
            assertThat(client.next()).endsWith("/r-2/de");
        }
    }

    @Test
    void sessionsThatEndWithMessagesInFlightLeakNoBuffer() throws Exception {
        WebSocketHandler flood = session -> session.send(Flux.range(0, Integer.MAX_VALUE)
                .map(number -> session.binaryMessage(
                        buffers -> buffers.allocateBuffer(1).write((byte) 'x'))));
        WebSocketHandler deaf =
                session -> session.send(Mono.just(session.textMessage("x"))).then(Mono.never());
        WebSocketHandler echo = session -> session.send(session.receive().map(WebSocketMessage::retain));
        try (BufferAudit audit = new BufferAudit()) {
            for (WebSocketHandler behaviour : List.of(flood, deaf, echo)) {
                handler.behave(behaviour);
                for (int i = 0; i < 5; i++) {
                    try (Client client = connect("r-1")) {
                        numbers(30).forEach(client::send);
                        client.next();
                    }
                }
            }
            Meters.awaitIdle(app);

            audit.assertEachBufferWasReleasedOnce();
        }
    }

    @Test
    void handlerOfABeanMethodIsOffloadedAndKeepsItsProtocolsAndOrigins() throws Exception {
        try (Client client = new Client(app, "/made", "r-1", "Origin", "https://own.example")
                .read()
                .send("hello")) {
            assertThat(client.next()).isEqualTo(HERE);
            assertThat(client.socket.getSubprotocol()).isEqualTo("chat");
        }
        assertThat(app.get("/made", "Origin", "https://other.example").statusCode())
                .isEqualTo(403);
    }

    @Test
    void idleSessionDoesNotHoldUpShutdown() throws Exception {
        App own = launch();
        own.bean(Handler.class).behave(answering(text -> text));
        try (Client client = new Client(own, "/offloaded", "r-1").read().send("hello")) {
            assertThat(client.next()).isEqualTo("hello");

            assertThat(CompletableFuture.runAsync(own::close)).succeedsWithin(Duration.ofSeconds(10));
        }
    }
}
