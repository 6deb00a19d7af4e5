package dev.offload.offloading.rsocket;

import static dev.offload.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offload.Blocking;
import dev.offload.NonBlocking;
import dev.offload.Offload;
import dev.offload.support.App;
import dev.offload.support.BufferAudit;
import dev.offload.support.Flows;
import dev.offload.support.Gate;
import dev.offload.support.Meters;
import dev.offload.support.Where;
import io.rsocket.SocketAcceptor;
import io.rsocket.core.RSocketServer;
import io.rsocket.exceptions.RejectedException;
import io.rsocket.exceptions.RejectedSetupException;
import io.rsocket.plugins.SocketAcceptorInterceptor;
import io.rsocket.transport.netty.server.CloseableChannel;
import io.rsocket.transport.netty.server.TcpServerTransport;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import kotlinx.coroutines.flow.Flow;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.messaging.handler.annotation.DestinationVariable;
import org.springframework.messaging.handler.annotation.MessageExceptionHandler;
import org.springframework.messaging.handler.annotation.MessageMapping;
import org.springframework.messaging.rsocket.RSocketRequester;
import org.springframework.messaging.rsocket.annotation.ConnectMapping;
import org.springframework.messaging.rsocket.annotation.support.RSocketMessageHandler;
import org.springframework.security.access.prepost.PreAuthorize;
import org.springframework.security.config.annotation.method.configuration.EnableReactiveMethodSecurity;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.stereotype.Controller;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.test.StepVerifier;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class RSocketIT {
    /** For tests that close an application, as that ends the event loops which the shared server is on. */
    private static final int LAST = Integer.MAX_VALUE;

    private static final String HERE = "offload-default/r-1/" + Locale.getDefault();

    record Purchase(int id, String where) {}

    @Controller
    @Blocking
    @EnableReactiveMethodSecurity
    static class Handlers {
        static final BlockingQueue<String> SEEN = new LinkedBlockingQueue<>();

        @ConnectMapping("login")
        void login(String name) {
            if (name.equals("nobody")) {
                throw new IllegalArgumentException("Unknown");
            }
            SEEN.add(name + " " + Where.now());
        }

        @ConnectMapping("push")
        void push() {
            SEEN.add("push " + Where.now());
        }

        @MessageMapping("note")
        void note(String text) {
            SEEN.add(text + " " + Where.now());
        }

        @MessageMapping("orders.{id}")
        Purchase order(@DestinationVariable int id) {
            return new Purchase(id, Where.now());
        }

        @NonBlocking
        @MessageMapping("orders.0")
        Purchase exempt() {
            return new Purchase(0, Where.now());
        }

        @MessageMapping("future")
        CompletableFuture<String> future() {
            return CompletableFuture.completedFuture(Where.now());
        }

        @PreAuthorize("hasRole('admin')")
        @MessageMapping("user")
        Mono<String> user() {
            return Mono.just(
                    SecurityContextHolder.getContext().getAuthentication().getName());
        }

        @PreAuthorize("hasRole('admin')")
        @MessageMapping("plain-user")
        String plainUser() {
            return SecurityContextHolder.getContext().getAuthentication().getName();
        }

        @MessageMapping("flow")
        Flow<String> flow() {
            return Flows.whereItResumes();
        }

        @MessageMapping("rows")
        Flux<String> rows() {
            return Flux.range(0, Integer.MAX_VALUE)
                    .doOnRequest(demand -> SEEN.add("request " + demand + " " + Where.now()))
                    .doOnCancel(() -> SEEN.add("cancel " + Where.now()))
                    .map(number -> Where.now());
        }

        @MessageMapping("channel")
        Flux<String> channel(Flux<String> texts) {
            return texts.map(text -> text + " " + Where.now());
        }

        @MessageMapping("blocking-channel")
        String blockingChannel(Flux<String> texts) {
            return String.valueOf(texts.count().block(App.DEADLINE));
        }

        @NonBlocking
        @MessageMapping("plain-channel")
        Flux<String> plainChannel(Flux<String> texts) {
            return texts.map(text -> text + " " + Where.now());
        }

        @MessageMapping("invalid")
        String invalid() {
            throw new UnsupportedOperationException();
        }

        @MessageExceptionHandler
        String handle(UnsupportedOperationException error) {
            return "handled " + Where.now();
        }
    }

    private App app;
    private RSocketRequester requester;

    @BeforeAll
    void start() {
        app = Sockets.server(Handlers.class)
                .properties("offload.schedulers.default.max-concurrency=1", "spring.reactor.context-propagation=auto")
                .start();
        requester = Sockets.connect(app, Sockets.client(app));
    }

    @AfterEach
    void reset() {
        Meters.awaitIdle(app);
        Handlers.SEEN.clear();
    }

    @AfterAll
    void stop() {
        requester.dispose();
        app.close();
    }

    private RSocketRequester.RequestSpec request(String route) {
        return Sockets.request(requester, route, "r-1");
    }

    private static String seen() throws InterruptedException {
        return Handlers.SEEN.poll(App.DEADLINE.toSeconds(), TimeUnit.SECONDS);
    }

    @Test
    void fireAndForgetRunsOnTheScheduler() throws Exception {
        request("note").data("hello").send().block(App.DEADLINE);

        assertThat(seen()).isEqualTo("hello " + HERE);
    }

    @Test
    void setupAndMetadataPushRunOnTheScheduler() throws Exception {
        RSocketRequester own =
                Sockets.connect(app, Sockets.client(app).setupRoute("login").setupData("ann"));
        own.route("push").sendMetadata().block(App.DEADLINE);

        assertThat(seen()).startsWith("ann offload-default/");
        assertThat(seen()).startsWith("push offload-default/");
        own.dispose();
    }

    @Test
    void connectMappingThatThrowsRefusesTheConnection() {
        RSocketRequester own =
                Sockets.connect(app, Sockets.client(app).setupRoute("login").setupData("nobody"));

        assertThatThrownBy(() -> own.route("future").retrieveMono(String.class).block(App.DEADLINE))
                .isInstanceOf(RejectedSetupException.class);
        own.dispose();
    }

    @Test
    void mostSpecificRouteDecidesTheThread() {
        assertThat(request("orders.7").retrieveMono(Purchase.class).block(App.DEADLINE))
                .isEqualTo(new Purchase(7, HERE));
        assertThat(request("orders.0")
                        .retrieveMono(Purchase.class)
                        .block(App.DEADLINE)
                        .where())
                .startsWith("reactor-");
        assertThatThrownBy(() -> request("absent").retrieveMono(String.class).block(App.DEADLINE))
                .hasMessageContaining("No handler for destination");
    }

    @Test
    void methodWithAProxyIsAdmittedOnce() {
        double before = Meters.read(app, "offload.task.execution");

        assertThat(request("future").retrieveMono(String.class).block(App.DEADLINE))
                .isEqualTo(HERE);

        Meters.awaitIdle(app);
        Meters.await(app, before + 1, "offload.task.execution");
    }

    @ParameterizedTest
    @ValueSource(strings = {"user", "plain-user"})
    void userReachesMethodSecurityAndTheHolder(String route) {
        assertThat(Sockets.request(requester, route, "admin")
                        .retrieveMono(String.class)
                        .block(App.DEADLINE))
                .isEqualTo("user-admin");
        assertThatThrownBy(() -> request(route).retrieveMono(String.class).block(App.DEADLINE))
                .hasMessageContaining("Access Denied");
    }

    @Test
    void coroutineResumesOnTheScheduler() {
        assertThat(request("flow").retrieveFlux(String.class).blockLast(App.DEADLINE))
                .isEqualTo(HERE);
    }

    @Test
    void exceptionHandlerRunsOnTheScheduler() {
        assertThat(request("invalid").retrieveMono(String.class).block(App.DEADLINE))
                .isEqualTo("handled " + HERE);
    }

    @Test
    void streamIsProducedOnDemandAndHoldsNoThreadInBetween() {
        StepVerifier.create(request("rows").retrieveFlux(String.class), 1)
                .expectNext(HERE)
                .then(() -> Meters.awaitIdle(app))
                .thenRequest(2)
                .expectNext(HERE, HERE)
                .thenCancel()
                .verify(App.DEADLINE);

        eventually(() ->
                assertThat(Handlers.SEEN).containsExactly("request 1 " + HERE, "request 2 " + HERE, "cancel " + HERE));
    }

    @ParameterizedTest
    @CsvSource({"channel, offload-default/r-1/", "plain-channel, reactor-"})
    void channelsElementsArriveInOrder(String route, String thread) {
        List<String> answers = request(route)
                .data(Flux.range(0, 500).map(String::valueOf), String.class)
                .retrieveFlux(String.class)
                .collectList()
                .block(App.DEADLINE);

        assertThat(answers).hasSize(500);
        IntStream.range(0, 500).forEach(i -> assertThat(answers.get(i)).startsWith(i + " " + thread));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 100})
    void channelsMethodMayBlockForItsInput(int count) {
        assertThat(request("blocking-channel")
                        .data(Flux.range(0, count).map(String::valueOf), String.class)
                        .retrieveFlux(String.class)
                        .blockLast(App.DEADLINE))
                .isEqualTo(String.valueOf(count));
    }

    @Test
    void busyChannelAsksItsClientForFewElements() {
        AtomicInteger sent = new AtomicInteger();
        Flux<String> endless =
                Flux.range(0, Integer.MAX_VALUE).doOnNext(sent::set).map(String::valueOf);

        StepVerifier.create(request("channel").data(endless, String.class).retrieveFlux(String.class), 3)
                .expectNextCount(3)
                .then(() -> Meters.awaitIdle(app))
                .thenCancel()
                .verify(App.DEADLINE);

        assertThat(sent.get()).isLessThan(20);
    }

    @Test
    @Order(LAST)
    void rejectedAndAbandonedRequestsLeakNoBuffer() {
        try (App full = Sockets.server(Handlers.class)
                        .properties(
                                "offload.schedulers.default.max-concurrency=1",
                                "offload.schedulers.default.queue-capacity=4")
                        .start();
                BufferAudit audit = new BufferAudit();
                Gate gate = new Gate()) {
            full.bean(Offload.class).executor().execute(gate::pass);
            gate.awaitArrivals(1);
            List<RSocketRequester> clients = new ArrayList<>();
            Supplier<List<Mono<?>>> requests = () -> {
                RSocketRequester plain = Sockets.connect(full, Sockets.client(full));
                RSocketRequester login = Sockets.connect(
                        full, Sockets.client(full).setupRoute("login").setupData("ann"));
                clients.addAll(List.of(plain, login));
                return List.of(
                        plain.route("future").data("x").retrieveMono(String.class),
                        plain.route("rows").data("x").retrieveFlux(String.class).then(),
                        plain.route("channel")
                                .data(Flux.just("x", "y"), String.class)
                                .retrieveFlux(String.class)
                                .then(),
                        login.route("future").retrieveMono(String.class));
            };
            requests.get().forEach(request -> request.onErrorComplete().subscribe());
            Meters.await(full, 4, "offload.scheduler.queued");

            requests.get()
                    .forEach(request -> assertThatThrownBy(() -> request.block(App.DEADLINE))
                            .isInstanceOfAny(RejectedException.class, RejectedSetupException.class));
            clients.forEach(RSocketRequester::dispose);
            // The server does not cancel a setup.
            Meters.await(full, 1, "offload.scheduler.queued");
            gate.open();
            Meters.awaitIdle(full);

            audit.assertEachBufferWasReleasedOnce();
            assertThat(Handlers.SEEN).singleElement().asString().startsWith("ann ");
        }
    }

    @Test
    @Order(LAST)
    void serverOnWebFluxsOwnPortIsCovered() {
        try (App web = App.webFlux(Handlers.class, Sockets.Identity.class)
                .with(App.Feature.RSOCKET)
                .properties(
                        "spring.rsocket.server.transport=websocket",
                        "spring.rsocket.server.mapping-path=/rsocket",
                        "server.shutdown=immediate")
                .start()) {
            RSocketRequester own =
                    Sockets.client(web).websocket(URI.create("ws://127.0.0.1:" + web.port() + "/rsocket"));

            assertThat(Sockets.request(own, "channel", "r-1")
                            .data(Flux.just("a", "b"), String.class)
                            .retrieveFlux(String.class)
                            .collectList()
                            .block(App.DEADLINE))
                    .containsExactly("a " + HERE, "b " + HERE);
            own.dispose();
        }
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    @Order(LAST)
    void methodsThatNoServerOfBootsServesAreReported(CapturedOutput output) {
        Sockets.server(Handlers.class).start().close();
        assertThat(output.getOut()).doesNotContain("offloadRSocketInterceptor");

        App.nonWeb(Handlers.class).with(App.Feature.RSOCKET).start().close();
        assertThat(output.getOut()).contains("offloadRSocketInterceptor");
    }

    @Test
    void interceptorBeanCoversAnAcceptorOfTheApplicationsOwn() {
        SocketAcceptor acceptor = app.bean(SocketAcceptorInterceptor.class)
                .apply(app.bean(RSocketMessageHandler.class).responder());
        CloseableChannel server = RSocketServer.create(acceptor).bindNow(TcpServerTransport.create("127.0.0.1", 0));
        RSocketRequester own =
                Sockets.client(app).tcp("127.0.0.1", server.address().getPort());
        try {
            assertThat(own.route("orders.1")
                            .retrieveMono(Purchase.class)
                            .block(App.DEADLINE)
                            .where())
                    .startsWith("offload-default/");
        } finally {
            own.dispose();
            server.dispose();
        }
    }
}
