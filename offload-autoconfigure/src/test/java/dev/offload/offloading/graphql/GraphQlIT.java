package dev.offload.offloading.graphql;

import static dev.offload.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.Offload;
import dev.offload.support.App;
import dev.offload.support.Gate;
import dev.offload.support.Meters;
import dev.offload.support.NettyWebSockets;
import dev.offload.support.Where;
import jakarta.servlet.Filter;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.context.annotation.Bean;
import org.springframework.core.annotation.Order;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.graphql.ResponseError;
import org.springframework.graphql.client.ClientGraphQlResponse;
import org.springframework.graphql.client.RSocketGraphQlClient;
import org.springframework.graphql.data.method.annotation.support.AnnotatedControllerConfigurer;
import org.springframework.security.authentication.TestingAuthenticationToken;
import org.springframework.security.config.annotation.method.configuration.EnableReactiveMethodSecurity;
import org.springframework.security.core.context.ReactiveSecurityContextHolder;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.security.core.context.SecurityContextImpl;
import org.springframework.web.server.WebFilter;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.test.StepVerifier;

class GraphQlIT {
    private static final String HERE = Where.on("default");

    /** What holds on both web stacks. */
    @TestInstance(TestInstance.Lifecycle.PER_CLASS)
    abstract static class AnyStack {
        App app;

        abstract App.Builder application();

        @BeforeAll
        void start() {
            app = Queries.serving("library", application()).start();
        }

        @AfterEach
        void reset() {
            Library.gate.open();
            Meters.awaitIdle(app);
            Library.gate = new Gate();
            Library.SEEN.clear();
        }

        @AfterAll
        void stop() {
            app.close();
        }

        ClientGraphQlResponse query(String document) {
            return Queries.query(app, document, "r-1").block(App.DEADLINE);
        }

        Map<String, Object> data(String document) {
            ClientGraphQlResponse response = query(document);
            assertThat(response.getErrors()).isEmpty();
            return response.getData();
        }

        List<Object> ofBooks(int count, String field) {
            List<Map<String, Object>> books = query("{ books(count: " + count + ") { " + field + " } }")
                    .field("books")
                    .getValue();
            return books.stream().map(book -> book.get(field)).toList();
        }

        @ParameterizedTest
        @ValueSource(strings = {"plain", "mono", "future", "callable"})
        void methodRunsOnTheSchedulerInOneTask(String field) {
            double before = Meters.read(app, "offload.task.execution");

            assertThat(data("{ " + field + " }")).containsEntry(field, HERE);

            Meters.awaitIdle(app);
            Meters.await(app, before + 1, "offload.task.execution");
        }

        @Test
        void listsNullsAndPartialResultsKeepTheirMeaning() {
            ClientGraphQlResponse response = query("{ flux nothing partial }");

            assertThat(response.<Map<String, Object>>getData())
                    .containsEntry("flux", List.of(HERE, HERE))
                    .containsEntry("nothing", null)
                    .containsEntry("partial", "some");
            assertThat(response.getErrors())
                    .extracting(ResponseError::getMessage)
                    .containsExactly("missing");
        }

        @Test
        void coroutineResumesOnTheScheduler() {
            assertThat(data("{ flow }")).containsEntry("flow", List.of(HERE));
        }

        @Test
        void exemptMethodsStayWhereSpringRunsThem() {
            assertThat(data("{ exempt exemptCallable }").values())
                    .hasSize(2)
                    .noneMatch(where -> where.toString().startsWith("offload"));
        }

        @Test
        void validationAndExceptionHandlersRunOnTheScheduler() {
            assertThat(query("{ invalid validated(count: 0) }").getErrors())
                    .extracting(ResponseError::getMessage)
                    .containsExactlyInAnyOrder(
                            "UnsupportedOperationException " + HERE, "ConstraintViolationException " + HERE);
            assertThat(data("{ validated(count: 1) }")).containsEntry("validated", HERE);
        }

        @ParameterizedTest
        @ValueSource(strings = {"shelf", "shelves"})
        void mappingOfAnInterfaceCoversItsTypes(String field) {
            assertThat(ofBooks(3, field)).containsExactly(HERE, HERE, HERE);
        }

        @ParameterizedTest
        @ValueSource(strings = {"listed", "mapped"})
        void batchMappingGetsAllKeysInOneCall(String field) {
            assertThat(ofBooks(20, field)).hasSize(20).containsOnly("20 " + HERE);
        }

        @Test
        void keysThatMethodsLoadFromTheSchedulerAreBatched() {
            assertThat(ofBooks(100, "author"))
                    .isEqualTo(IntStream.range(0, 100)
                            .mapToObj(id -> "author " + id)
                            .toList());

            // Two on an idle machine. Each pause of the engine's thread can add one.
            assertThat(Library.SEEN).hasSizeBetween(1, 20);
        }

        @Test
        void methodThatWaitsForItsOwnKeyDoesNotHang() {
            assertThat(ofBooks(3, "joinedAuthor")).containsExactly("author 0", "author 1", "author 2");
        }

        @Test
        void mutationsRunOneAfterTheOther() {
            CompletableFuture<ClientGraphQlResponse> response = Queries.query(
                            app, "mutation { a: append(text: \"hold\") b: append(text: \"next\") }", "r-1")
                    .toFuture();
            Library.gate.awaitArrivals(1);
            assertThat(data("{ plain }")).containsEntry("plain", HERE);
            assertThat(Library.SEEN).containsExactly("hold");

            Library.gate.open();

            assertThat(response)
                    .succeedsWithin(App.DEADLINE)
                    .extracting(done -> done.field("b").getValue())
                    .isEqualTo(HERE);
        }
    }

    @EnableReactiveMethodSecurity
    static class Users {
        static final Queue<String> LEFT = new ConcurrentLinkedQueue<>();

        @Bean
        @Order(-100)
        WebFilter user() {
            return (exchange, chain) -> {
                String id = exchange.getRequest().getHeaders().getFirst("X-Request-Id");
                return chain.filter(exchange)
                        .doFinally(signal -> LEFT.add(id + " " + signal))
                        .contextWrite(ReactiveSecurityContextHolder.withAuthentication(
                                new TestingAuthenticationToken(id, "", "ROLE_" + id)));
            };
        }
    }

    @Nested
    class WebFlux extends AnyStack {
        @Override
        App.Builder application() {
            return App.webFlux(NettyWebSockets.class, Library.class, Users.class);
        }

        @Test
        void concurrentRequestsEachHaveTheirOwnUser() {
            List<Boolean> own = Flux.range(0, 40)
                    .flatMap(
                            number -> Queries.query(
                                            app, "{ user plain books(count: 2) { shelf listed } }", "r-" + number)
                                    .map(response -> response.getErrors().isEmpty()
                                            && Pattern.compile("r-\\d+")
                                                    .matcher(response.getData().toString())
                                                    .results()
                                                    .map(MatchResult::group)
                                                    .toList()
                                                    .equals(Collections.nCopies(7, "r-" + number))),
                            8)
                    .collectList()
                    .block(App.DEADLINE);

            assertThat(own).hasSize(40).containsOnly(true);
        }

        @ParameterizedTest
        @ValueSource(strings = {"secured", "securedPlain"})
        void methodSecurityApplies(String field) {
            assertThat(Queries.query(app, "{ " + field + " }", "admin")
                            .block(App.DEADLINE)
                            .field(field)
                            .<String>getValue())
                    .isEqualTo("offload-default/admin/fr");
            assertThat(query("{ " + field + " }").field(field).<String>getValue())
                    .isNull();
        }

        @Test
        void mutationThatHasStartedFinishesAfterItsClientHasLeftAndTheNextNeverRuns() {
            Disposable client = Queries.query(app, "mutation { held append(text: \"next\") }", "leaver")
                    .subscribe();
            Library.gate.awaitArrivals(1);

            client.dispose();
            eventually(() -> assertThat(Users.LEFT).contains("leaver cancel"));
            Library.gate.open();

            eventually(() -> assertThat(Library.SEEN).contains("done"));
            assertThat(data("{ plain }")).containsEntry("plain", HERE);
            assertThat(Library.SEEN).containsExactly("done");
        }

        @Test
        void subscriptionIsProducedAndCancelledOnTheSchedulerAndHoldsNoThreadWhileIdle() {
            StepVerifier.create(Queries.subscribe(app, "subscription { rows }", "r-1")
                            .map(response -> response.field("rows").<String>getValue()))
                    .expectNextSequence(Collections.nCopies(300, HERE))
                    .then(() -> Meters.awaitIdle(app))
                    .thenCancel()
                    .verify(App.DEADLINE);

            eventually(() -> assertThat(Library.SEEN).containsExactly("cancel " + HERE));
        }

        @Test
        void slowFieldDoesNotLetALaterEventOvertakeItsOwn() {
            CompletableFuture<List<Integer>> events = Queries.subscribe(
                            app, "subscription { arrivals { heldIfFirst } }", "r-1")
                    .map(response -> response.field("arrivals.heldIfFirst").<Integer>getValue())
                    .collectList()
                    .toFuture();
            eventually(() -> assertThat(Library.SEEN).hasSize(2));
            Meters.await(app, 1, "offload.scheduler.active");

            Library.gate.open();

            assertThat(events).succeedsWithin(App.DEADLINE).isEqualTo(List.of(0, 1, 2));
        }
    }

    /** As with virtual threads, where Spring hands every plain method to its executor. */
    static class ThreadPerMethod {
        @Bean
        AnnotatedControllerConfigurer configurer() {
            AnnotatedControllerConfigurer configurer = new AnnotatedControllerConfigurer();
            configurer.setExecutor(new SimpleAsyncTaskExecutor());
            configurer.setBlockingMethodPredicate(method -> List.of(String.class, List.class)
                    .contains(method.getMethod().getReturnType()));
            return configurer;
        }
    }

    static class ServletUser {
        @Bean
        Filter user() {
            return (request, response, chain) -> {
                SecurityContextHolder.setContext(new SecurityContextImpl(new TestingAuthenticationToken("ann", "")));
                try {
                    chain.doFilter(request, response);
                } finally {
                    SecurityContextHolder.clearContext();
                }
            };
        }
    }

    @Nested
    class Servlet extends AnyStack {
        @Override
        App.Builder application() {
            return App.mvc(Library.class, ThreadPerMethod.class, ServletUser.class);
        }

        @Test
        void requestsUserReachesTheMethod() {
            assertThat(data("{ user }")).containsEntry("user", "ann ann");
        }
    }

    @Test
    void queryOverRSocketRunsOnTheScheduler() {
        try (App app = Queries.serving("library", App.nonWeb(Library.class))
                .with(App.Feature.RSOCKET)
                .properties(
                        "spring.rsocket.server.port=0",
                        "spring.rsocket.server.address=127.0.0.1",
                        "spring.graphql.rsocket.mapping=graphql")
                .start()) {
            int port = app.context().getEnvironment().getRequiredProperty("local.rsocket.server.port", Integer.class);
            RSocketGraphQlClient client = app.bean(RSocketGraphQlClient.Builder.class)
                    .tcp("127.0.0.1", port)
                    .build();

            assertThat(client.document("{ plain }")
                            .retrieve("plain")
                            .toEntity(String.class)
                            .block(App.DEADLINE))
                    .startsWith("offload-default/");
            client.stop().block(App.DEADLINE);
        }
    }

    @Test
    void controllersOwnExceptionHandlerGetsItsRejection() {
        try (App app = Queries.serving("library", App.webFlux(Library.class))
                        .properties(
                                "offload.schedulers.default.max-concurrency=1",
                                "offload.schedulers.default.queue-capacity=0")
                        .start();
                Gate gate = new Gate()) {
            app.bean(Offload.class).executor().execute(gate::pass);
            gate.awaitArrivals(1);

            assertThat(Queries.query(app, "{ plain }", "r-1")
                            .block(App.DEADLINE)
                            .getErrors())
                    .singleElement()
                    .satisfies(error -> assertThat(error.getMessage()).startsWith("OffloadRejectedException reactor-"));
        }
    }
}
