package dev.offload.offloading.transaction;

import static dev.offload.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.offload.Blocking;
import dev.offload.offloading.call.Call;
import dev.offload.offloading.call.Continuations;
import dev.offload.offloading.scheduler.Pool;
import dev.offload.offloading.scheduler.Pools;
import dev.offload.support.App;
import dev.offload.support.App.Feature;
import dev.offload.support.Meters;
import dev.offload.support.Postgres;
import dev.offload.support.RawClient;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.Id;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.hibernate.Session;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.AutoConfigurationPackage;
import org.springframework.http.ResponseEntity;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.util.Assert;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class StreamsIT {
    private static final String NDJSON = "application/x-ndjson";
    private static final AtomicInteger MOST_ENTITIES = new AtomicInteger();
    private App app;
    private JdbcTemplate jdbc;

    @BeforeAll
    void start() {
        app = App.webFlux(Reports.class, Entities.class, Sharing.class, ExportFilter.class)
                .with(Feature.JDBC, Feature.JPA)
                .properties(
                        "spring.datasource.url=" + Postgres.url() + "&currentSchema=streams",
                        "spring.datasource.hikari.maximum-pool-size=3",
                        "spring.jdbc.template.fetch-size=500",
                        "spring.jpa.properties.hibernate.jdbc.fetch_size=500",
                        "offload.schedulers.jdbc.reader-timeout=1s")
                .start();
        jdbc = app.bean(JdbcTemplate.class);
        jdbc.execute("create schema streams");
        jdbc.execute("create view line as select n as id, 'line ' || n as text from generate_series(1, 1000000) n");
        jdbc.execute("create table export (name text)");
    }

    @AfterEach
    void connectionAndPermitAreFree() {
        Meters.awaitIdle(app);
        eventually(() -> assertThat(connectionsInUse()).isZero());
    }

    @AfterAll
    void stop() {
        app.close();
    }

    private int connectionsInUse() {
        return app.bean(HikariDataSource.class).getHikariPoolMXBean().getActiveConnections();
    }

    @ParameterizedTest
    @ValueSource(strings = {"/jdbc", "/jpa", "/entity"})
    void rowsAreWrittenAsJsonOrNdjson(String path) {
        String one = "{\"id\":1,\"text\":\"line 1\"}";
        String two = one.replace('1', '2');

        assertThat(app.get(path + "?rows=2").body()).isEqualTo("[" + one + "," + two + "]");
        assertThat(app.get(path + "?rows=2", "Accept", NDJSON).body()).isEqualTo(one + "\n" + two + "\n");
        assertThat(app.get(path + "?rows=0").body()).isEqualTo("[]");
    }

    @Test
    void responseEntityKeepsItsStatusAndHeaders() {
        HttpResponse<String> response = app.get("/entity?rows=1");

        assertThat(response.statusCode()).isEqualTo(203);
        assertThat(response.headers().firstValue("Rows")).hasValue("1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"/transactions", "/transactions-entity"})
    void everyRowIsReadInTheSameTransactionAndStringsStayJson(String path) {
        assertThat(app.get(path).body()).matches("\\[(\"\\d+\")(,\\1){299}]");
    }

    @Test
    void stringsAreWrittenRawForAnotherMediaType() {
        assertThat(app.get("/csv").body()).isEqualTo("1,line 1\n2,line 2\n");
    }

    @Test
    void entitiesOfALoadedListStayAttached() {
        assertThat(app.get("/loaded", "Accept", NDJSON).body())
                .hasLineCount(2_500)
                .doesNotContain("false");
    }

    @Test
    void filtersTransactionHasCommittedBeforeItsChainGoesOn() {
        assertThat(app.get("/exports?name=filter", "Export", "filter").body()).isEqualTo("1");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void requestThatSharesAResultStaysOutOfTheFirstSubscribersTransaction(boolean client) {
        Sinks.One<String> result = Sinks.one();
        Sharing sharing = app.bean(Sharing.class);
        Mono<String> shared = client
                ? Continuations.resume(result.asMono()).share()
                : sharing.load(result.asMono()).cache();
        String name = "shared " + client;
        CompletableFuture<String> first = sharing.rollBackAfter(shared).toFuture();
        eventually(() -> assertThat(result.currentSubscriberCount()).isOne());
        CompletableFuture<Integer> second = shared.map(value -> jdbc.update("insert into export values (?)", name))
                .toFuture();

        result.tryEmitValue("").orThrow();

        assertThat(first).failsWithin(App.DEADLINE);
        assertThat(second).succeedsWithin(App.DEADLINE);
        assertThat(exports(name)).isOne();
    }

    @Test
    void millionEntitiesAreStreamedWithFewInThePersistenceContext() {
        try (Stream<String> lines = app.send(app.request("/jpa?rows=1000000", "Accept", NDJSON), BodyHandlers.ofLines())
                .body()) {
            assertThat(lines.count()).isEqualTo(1_000_000);
        }
        assertThat(MOST_ENTITIES).hasValueBetween(1, 1_001);
    }

    @Test
    void slowClientHoldsNoThreadAndItsLeavingRollsBack() throws IOException {
        try (RawClient client = new RawClient(app, "GET /export?name=left&rows=1000000")) {
            client.readUntil("line 1");
            Pool pool = app.bean(Pools.class).find("jdbc");
            eventually(() -> assertThat(pool.oldestRunning(1)).isEmpty());
            assertThat(pool.active()).isOne();
            assertThat(connectionsInUse()).isOne();
        }
        connectionAndPermitAreFree();
        assertThat(exports("left")).isZero();
    }

    @Test
    void transactionCommitsOnlyIfAllRowsWereRead() {
        assertThat(app.get("/export?name=whole&rows=5000").statusCode()).isEqualTo(200);
        assertThat(exports("whole")).isOne();

        assertThat(app.get("/export?name=early&rows=10&failAt=1").statusCode()).isEqualTo(500);
        assertThatThrownBy(() -> app.get("/export?name=late&rows=5000&failAt=4000"))
                .isInstanceOf(UncheckedIOException.class);
        assertThat(app.get("/export?name=refused&rows=10", "Accept", "image/png")
                        .statusCode())
                .isEqualTo(406);
        connectionAndPermitAreFree();
        assertThat(exports("early") + exports("late") + exports("refused")).isZero();
    }

    @Test
    void clientsThatReadNothingAreCutOffForOneThatWaits() throws IOException {
        try (RawClient first = new RawClient(app, "GET /jdbc?rows=1000000");
                RawClient second = new RawClient(app, "GET /jdbc?rows=1000000")) {
            first.readUntil("line 1");
            second.readUntil("line 1");

            assertThat(app.get("/jdbc?rows=1").statusCode()).isEqualTo(200);
        }
    }

    @Test
    void moreClientsThanConnectionsAreAllAnswered() {
        List<CompletableFuture<HttpResponse<String>>> answers = Stream.generate(
                        () -> app.getAsync("/jpa?rows=3000", "Accept", NDJSON))
                .limit(8)
                .toList();

        assertThat(answers)
                .allSatisfy(answer -> assertThat(answer.join().body()).hasLineCount(3_000));
    }

    private int exports(String name) {
        return jdbc.queryForObject("select count(*) from export where name = ?", Integer.class, name);
    }

    record Row(int id, String text) {}

    @Entity(name = "line")
    static class Line {
        @Id
        Integer id;

        String text;
    }

    @Blocking
    static class Sharing {
        public Mono<String> load(Mono<String> source) {
            return Mono.deferContextual(context -> Call.of(context).publish(source));
        }

        /** The failure comes late, so that the other subscriber has its turn first. */
        @Transactional
        public Mono<String> rollBackAfter(Mono<String> shared) {
            return shared.delayElement(Duration.ofMillis(1)).then(Mono.error(new ArithmeticException()));
        }
    }

    static class ExportFilter implements WebFilter {
        @Autowired
        JdbcTemplate jdbc;

        @Blocking
        @Transactional
        @Override
        public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
            String name = exchange.getRequest().getHeaders().getFirst("Export");
            if (name != null) {
                jdbc.update("insert into export values (?)", name);
            }
            return chain.filter(exchange);
        }
    }

    @AutoConfigurationPackage
    static class Entities {}

    @Blocking("jdbc")
    @RestController
    @Transactional(readOnly = true)
    static class Reports {
        private final JdbcTemplate jdbc;
        private final EntityManager entities;

        Reports(JdbcTemplate jdbc, EntityManager entities) {
            this.jdbc = jdbc;
            this.entities = entities;
        }

        @GetMapping("/jdbc")
        Stream<Row> jdbc(@RequestParam int rows) {
            return jdbc.queryForStream(
                    "select n, 'line ' || n from generate_series(1, ?) n",
                    (row, n) -> new Row(row.getInt(1), row.getString(2)),
                    rows);
        }

        @GetMapping("/jpa")
        Stream<Row> jpa(@RequestParam int rows) {
            return entities.createQuery("select l from line l", Line.class)
                    .setMaxResults(rows)
                    .getResultStream()
                    .map(line -> {
                        MOST_ENTITIES.accumulateAndGet(
                                entities.unwrap(Session.class).getStatistics().getEntityCount(), Math::max);
                        return new Row(line.id, line.text);
                    });
        }

        @GetMapping(path = "/csv", produces = "text/csv")
        Stream<String> csv() {
            return jdbc(2).map(row -> row.id() + "," + row.text() + "\n");
        }

        @GetMapping("/loaded")
        Stream<Boolean> loaded() {
            return entities
                    .createQuery("select l from line l", Line.class)
                    .setMaxResults(2_500)
                    .getResultList()
                    .stream()
                    .filter(line -> line.id > 0)
                    .map(entities::contains);
        }

        @GetMapping("/exports")
        int exports(@RequestParam String name) {
            return jdbc.queryForObject("select count(*) from export where name = ?", Integer.class, name);
        }

        @GetMapping("/entity")
        ResponseEntity<Stream<Row>> entity(@RequestParam int rows) {
            return ResponseEntity.status(203).header("Rows", "" + rows).body(jdbc(rows));
        }

        @GetMapping("/transactions")
        Stream<String> transactions() {
            return jdbc(300).map(row -> jdbc.queryForObject("select txid_current()", String.class));
        }

        @GetMapping("/transactions-entity")
        ResponseEntity<Stream<String>> transactionsEntity() {
            return ResponseEntity.ok(transactions());
        }

        @Transactional
        @GetMapping("/export")
        Stream<Row> export(
                @RequestParam String name, @RequestParam int rows, @RequestParam(defaultValue = "0") int failAt) {
            jdbc.update("insert into export values (?)", name);
            return jdbc(rows).map(row -> {
                Assert.state(row.id() != failAt, "A row failed");
                return row;
            });
        }
    }
}
