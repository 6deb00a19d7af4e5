package dev.offload.offloading.transaction;

import static dev.offload.support.App.DEADLINE;
import static dev.offload.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offload.Blocking;
import dev.offload.Offload;
import dev.offload.support.App;
import dev.offload.support.App.Feature;
import dev.offload.support.Meters;
import dev.offload.support.RawClient;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeoutException;
import java.util.function.UnaryOperator;
import javax.sql.DataSource;
import org.aspectj.lang.ProceedingJoinPoint;
import org.aspectj.lang.annotation.Around;
import org.aspectj.lang.annotation.Aspect;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.context.annotation.Bean;
import org.springframework.core.annotation.Order;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;
import org.springframework.transaction.UnexpectedRollbackException;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.util.context.Context;
import reactor.util.retry.Retry;

/** Transactional methods whose {@code Mono} does not finish within its subscription. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class AsyncTransactionsIT {
    private static final ThreadLocal<String> DATABASE = new ThreadLocal<>();

    private App app;
    private Outer outer;
    private Inner inner;
    private JdbcTemplate jdbc;

    @BeforeAll
    void start() {
        app = App.webFlux(Outer.class, Inner.class, Routing.class, Decorating.class, Databases.class)
                .with(Feature.JDBC)
                .properties(
                        "offload.schedulers.default.max-concurrency=1", "offload.schedulers.other.max-concurrency=1")
                .start();
        outer = app.bean(Outer.class);
        inner = app.bean(Inner.class);
        jdbc = app.bean(JdbcTemplate.class);
    }

    @BeforeEach
    void empty() {
        Meters.awaitIdle(app);
        Decorating.decorator = UnaryOperator.identity();
        jdbc.execute("drop table if exists entry; create table entry (name varchar(20))");
    }

    @AfterAll
    void stop() {
        app.close();
    }

    private List<String> rows() {
        return jdbc.queryForList("select name from entry", String.class);
    }

    private Mono<String> insert(String name) {
        return Mono.fromCallable(() -> jdbc.update("insert into entry values (?)", name))
                .thenReturn(name);
    }

    private static Mono<String> failing(Mono<String> first) {
        return first.then(Mono.error(new ArithmeticException()));
    }

    private void assertFails(Mono<String> work) {
        assertThatThrownBy(() -> outer.run(failing(work)).block(DEADLINE)).isInstanceOf(ArithmeticException.class);
    }

    @Test
    void adviceAroundAMethodStaysAroundItsBodyAndItsTransaction() {
        assertThat(outer.routed().block(DEADLINE)).isEqualTo("ARCHIVE");
        assertThat(outer.routedWithoutTransaction().block(DEADLINE)).isEqualTo("ARCHIVE");
    }

    @Test
    void eachRetryIsInsideTheAdviceAroundTheMethod() {
        List<String> databases = new CopyOnWriteArrayList<>();
        Decorating.decorator = result -> result.retryWhen(Retry.fixedDelay(2, Duration.ofMillis(1)));

        assertThatThrownBy(() -> outer.routedAndDecorated(databases, failing(Mono.empty()))
                        .block(DEADLINE))
                .hasRootCauseInstanceOf(ArithmeticException.class);

        assertThat(databases).containsExactly("ARCHIVE", "ARCHIVE", "ARCHIVE");
    }

    @Test
    void adviceThatNeverSubscribesLeavesNoRowAndNoSession() {
        Decorating.decorator = result -> Mono.delay(Duration.ofMillis(1))
                .then(Mono.error(new ArithmeticException()))
                .then(result);

        assertThatThrownBy(() -> outer.eagerAndDecorated(insert("lazy")).block(DEADLINE))
                .isInstanceOf(ArithmeticException.class);

        eventually(() -> assertThat(jdbc.queryForObject("select count(*) from information_schema.sessions", int.class))
                .isOne());
        assertThat(rows()).isEmpty();
    }

    @Test
    void adviceMaySubscribeLaterWithItsOwnContextAndWriteOutsideTheTransaction() {
        Decorating.decorator = result -> insert("advice")
                .delayElement(Duration.ofMillis(1))
                .then(result)
                .contextWrite(Context.of("name", "lazy"));
        Mono<String> work = Mono.deferContextual(context -> insert(context.get("name")));

        assertThatThrownBy(() -> outer.eagerAndDecorated(failing(work)).block(DEADLINE))
                .isInstanceOf(ArithmeticException.class);
        assertThat(rows()).containsExactly("advice");

        assertThat(outer.eagerAndDecorated(work).block(DEADLINE)).isEqualTo("lazy");
        assertThat(rows()).containsExactlyInAnyOrder("advice", "advice", "body", "lazy");
    }

    @Test
    void timeoutOfAdviceEndsTheWaitAndRollsBack() {
        Decorating.decorator = result -> result.timeout(Duration.ofMillis(20));

        assertThatThrownBy(() -> outer.eagerAndDecorated(Mono.never()).block(DEADLINE))
                .hasCauseInstanceOf(TimeoutException.class);

        Meters.awaitIdle(app);
        assertThat(rows()).isEmpty();
    }

    @Test
    void joinedMethodsRunSideBySideAndMayBeGivenUpOn() {
        Mono<String> shared = Mono.delay(Duration.ofMillis(5))
                .then(inner.plain(insert("shared")))
                .cache();
        Mono<String> work = Mono.zip(shared, inner.required(shared), String::concat)
                .then(inner.required(Mono.never()).timeout(Duration.ofMillis(5), Mono.just("fallback")));

        assertThat(outer.run(work).block(DEADLINE)).isEqualTo("fallback");
        assertThat(rows()).containsExactly("shared");
    }

    @Test
    void transactionOnTheOnlyThreadMayWaitForWorkThatItStartsAfterABoundary() {
        Offload offload = app.bean(Offload.class);
        Mono<Long> later = Mono.delay(Duration.ofMillis(1));
        Mono<String> work = later.then(
                        Mono.fromFuture(() -> CompletableFuture.supplyAsync(() -> "", offload.executor())))
                .then(later)
                .publishOn(offload.scheduler())
                .then(later)
                .flatMap(tick -> Mono.fromFuture(offload.call(() -> "done").toFuture()));

        assertThat(outer.run(work).block(Duration.ofSeconds(10))).isEqualTo("done");
    }

    @Test
    void callHasTheOutcomeOfAMonoThatMovesToAnotherThreadEveryTime() {
        for (int i = 0; i < 100; i++) {
            assertThat(outer.run(insert("a").subscribeOn(Schedulers.boundedElastic()))
                            .block(DEADLINE))
                    .isEqualTo("a");
            assertThat(outer.run(Mono.just("b")
                                    .publishOn(Schedulers.boundedElastic())
                                    .flatMap(this::insert))
                            .block(DEADLINE))
                    .isEqualTo("b");
        }
        assertThat(rows()).hasSize(200);
    }

    @Test
    void workOnAnotherThreadIsOutsideTheTransaction() {
        assertFails(insert("inside").then(insert("outside").subscribeOn(Schedulers.boundedElastic())));
        assertThat(rows()).containsExactly("outside");
    }

    @Test
    void annotatedPublisherInsideTheMonoJoinsWhicheverThreadSubscribesToIt() {
        Mono<Long> later = Mono.delay(Duration.ofMillis(1));
        Mono<String> children = inner.plain(insert("plain"))
                .then(inner.required(insert("required")))
                .then(later)
                .then(inner.mandatory(insert("mandatory")))
                .then(inner.required(later.then(inner.plain(insert("grandchild")))))
                .then(inner.many(insert("flux")).last());
        for (int i = 0; i < 20; i++) {
            assertFails(children);
        }
        assertThat(rows()).isEmpty();

        outer.run(children).block(DEADLINE);
        assertThat(rows()).containsExactly("plain", "required", "mandatory", "grandchild", "flux");
    }

    @Test
    void failureOfAJoinedTransactionRollsBackItsCallerToo() {
        Mono<String> swallowed =
                insert("outer").then(inner.required(failing(insert("inner")))).onErrorReturn("recovered");
        assertThatThrownBy(() -> outer.run(swallowed).block(DEADLINE)).isInstanceOf(UnexpectedRollbackException.class);
        assertThat(rows()).isEmpty();
    }

    @Test
    void callsFuturesAndNewTransactionsNeverJoin() {
        Offload offload = app.bean(Offload.class);
        assertFails(insert("outer")
                .then(offload.call(() -> inner.plain(insert("call")).block(DEADLINE)))
                .then(Mono.fromFuture(() -> inner.future(insert("future"))))
                .then(inner.separate(insert("new")))
                .then(inner.suspended(insert("none"))));
        assertThat(rows()).containsExactlyInAnyOrder("call", "future", "new", "none");
    }

    @Test
    void cancellationWhileTheMonoWaitsRollsBackAndFreesTheThread() {
        CompletableFuture<Void> waiting = new CompletableFuture<>();
        CompletableFuture<Void> cancelled = new CompletableFuture<>();
        Mono<String> never = Mono.<String>never()
                .doOnSubscribe(s -> waiting.complete(null))
                .doOnCancel(() -> cancelled.complete(null));
        Disposable caller = outer.run(insert("abandoned").then(never)).subscribe();
        assertThat(waiting).succeedsWithin(DEADLINE);

        caller.dispose();

        assertThat(cancelled).succeedsWithin(DEADLINE);
        Meters.awaitIdle(app);
        assertThat(rows()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"good,200,1", "bad,500,0"})
    void lateRequestBodyIsHandledInsideTheTransaction(String name, int status, int rows) throws IOException {
        String length = String.valueOf(name.length());
        try (RawClient client =
                new RawClient(app, "POST /entries", "Content-Length", length, "Expect", "100-continue")) {
            client.readUntil("100 Continue\r\n");
            client.readUntil("\r\n\r\n");
            client.send(name);
            assertThat(client.readAll()).contains("HTTP/1.1 " + status);
        }
        assertThat(rows()).hasSize(rows);
    }

    @RestController
    static class Outer {
        private final JdbcTemplate jdbc;

        Outer(JdbcTemplate jdbc) {
            this.jdbc = jdbc;
        }

        @Blocking
        @Transactional
        public Mono<String> run(Mono<String> work) {
            return work;
        }

        @Blocking
        @Transactional
        public Mono<String> routed() {
            return Mono.fromCallable(() -> jdbc.queryForObject("select database()", String.class));
        }

        @Blocking
        @Transactional
        public Mono<String> routedAndDecorated(List<String> databases, Mono<String> work) {
            databases.add(jdbc.queryForObject("select database()", String.class));
            return work;
        }

        @Blocking
        @Transactional
        public Mono<String> eagerAndDecorated(Mono<String> work) {
            jdbc.update("insert into entry values ('body')");
            return work;
        }

        @Blocking
        public Mono<String> routedWithoutTransaction() {
            return Mono.just(jdbc.queryForObject("select database()", String.class));
        }

        @Blocking
        @Transactional
        @PostMapping("/entries")
        public Mono<Integer> add(@RequestBody Mono<String> body) {
            return body.map(name -> jdbc.update("insert into entry values (?)", name) / (name.equals("bad") ? 0 : 1));
        }
    }

    @Blocking("other")
    static class Inner {
        public Mono<String> plain(Mono<String> work) {
            return work;
        }

        public Flux<String> many(Mono<String> work) {
            return work.flux();
        }

        @Transactional
        public Mono<String> required(Mono<String> work) {
            return work;
        }

        @Transactional(propagation = Propagation.MANDATORY)
        public Mono<String> mandatory(Mono<String> work) {
            return work;
        }

        @Transactional(propagation = Propagation.REQUIRES_NEW)
        public Mono<String> separate(Mono<String> work) {
            return work;
        }

        @Transactional(propagation = Propagation.NOT_SUPPORTED)
        public Mono<String> suspended(Mono<String> work) {
            return work;
        }

        public CompletableFuture<String> future(Mono<String> work) {
            return work.toFuture();
        }
    }

    @Aspect
    @Order(0)
    static class Routing {
        @Around("execution(* *..Outer.routed*(..))")
        Object route(ProceedingJoinPoint call) throws Throwable {
            DATABASE.set("archive");
            try {
                return call.proceed();
            } finally {
                DATABASE.remove();
            }
        }
    }

    /** Works on the returned publisher, as a circuit breaker or a retry does. */
    @Aspect
    @Order(1)
    static class Decorating {
        static volatile UnaryOperator<Mono<?>> decorator = UnaryOperator.identity();

        @Around("execution(* *..Outer.*AndDecorated(..))")
        Object decorate(ProceedingJoinPoint call) throws Throwable {
            return decorator.apply((Mono<?>) call.proceed());
        }
    }

    static class Databases {
        @Bean
        DataSource dataSource() {
            AbstractRoutingDataSource routing = new AbstractRoutingDataSource() {
                @Override
                protected Object determineCurrentLookupKey() {
                    return DATABASE.get();
                }
            };
            routing.setDefaultTargetDataSource(new DriverManagerDataSource("jdbc:h2:mem:live;DB_CLOSE_DELAY=-1"));
            routing.setTargetDataSources(Map.of("archive", new DriverManagerDataSource("jdbc:h2:mem:archive")));
            return routing;
        }
    }
}
