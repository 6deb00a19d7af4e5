package dev.offload.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import dev.offload.Blocking;
import dev.offload.Offload;
import dev.offload.support.App;
import dev.offload.support.App.Feature;
import dev.offload.support.Gate;
import dev.offload.support.Meters;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Primary;
import org.springframework.jdbc.core.ConnectionCallback;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

@ExtendWith(OutputCaptureExtension.class)
class JdbcSchedulerTest {
    private static final String FALLBACK = "Scheduler 'jdbc' runs 9 calls at once";

    private static double limit(App app) {
        return Meters.read(app, "offload.scheduler.limit", "scheduler", "jdbc");
    }

    @ParameterizedTest
    @CsvSource({
        "spring.datasource.hikari.maximum-pool-size=1, 1",
        "spring.datasource.hikari.maximum-pool-size=40, 39",
        "offload.schedulers.jdbc.max-queue-wait=2s, 4",
        "offload.schedulers.JDBC.max-concurrency=20, 20",
        "spring.main.lazy-initialization=true, 4"
    })
    void limitIsOneBelowThePoolUnlessItIsSet(String property, int limit) {
        App.Builder builder = App.nonWeb().with(Feature.JDBC).properties(property);
        try (App app = (property.contains("hikari")
                        ? builder
                        : builder.properties("spring.datasource.hikari.maximum-pool-size=5"))
                .start()) {
            assertThat(limit(app)).isEqualTo(limit);
        }
    }

    @Test
    void healthGetsAConnectionBesideSlowQueries(CapturedOutput log) {
        try (App app = App.webFlux(Queries.class).with(Feature.JDBC).start();
                Gate gate = app.bean(Queries.class).gate) {
            var responses =
                    IntStream.range(0, 60).mapToObj(i -> app.getAsync("/query")).toList();
            gate.awaitArrivals(9);
            Meters.await(app, 51, "offload.scheduler.queued");

            assertThat(app.get("/actuator/health").body()).contains("UP");
            gate.open();
            assertThat(responses)
                    .allSatisfy(response -> assertThat(response.join().body()).startsWith("offload-jdbc-"));
            assertThat(log).doesNotContain(FALLBACK);
        }
    }

    @Test
    void poolAndItsProxyAreOnePool() {
        try (App app = App.nonWeb(Proxied.class).with(Feature.JDBC).start()) {
            assertThat(limit(app)).isEqualTo(3);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void withoutExactlyOnePoolItIsNineAndSaysSoOnceItIsUsed(boolean twoPools, CapturedOutput log) {
        try (App app = (twoPools ? App.nonWeb(Proxied.class, Second.class).with(Feature.JDBC) : App.nonWeb()).start()) {
            assertThat(limit(app)).isEqualTo(9);
            assertThat(log).doesNotContain(FALLBACK);

            app.bean(Offload.class).on("jdbc").call(() -> 1).repeat(2).blockLast(App.DEADLINE);

            Meters.awaitIdle(app);
            assertThat(log.getAll()).containsOnlyOnce(FALLBACK).contains("there are " + (twoPools ? 2 : 0));
        }
    }

    private static HikariDataSource poolOfFour() {
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl("jdbc:h2:mem:");
        pool.setMaximumPoolSize(4);
        return pool;
    }

    static class Proxied {
        @Bean
        HikariDataSource pool() {
            return poolOfFour();
        }

        @Bean
        @Primary
        DataSource proxy(HikariDataSource pool) {
            return new LazyConnectionDataSourceProxy(pool);
        }
    }

    static class Second {
        @Bean
        DataSource second() {
            return poolOfFour();
        }
    }

    @RestController
    static class Queries {
        final Gate gate = new Gate();
        private final JdbcTemplate jdbc;

        Queries(JdbcTemplate jdbc) {
            this.jdbc = jdbc;
        }

        @Blocking("jdbc")
        @GetMapping("/query")
        String query() {
            return jdbc.execute((ConnectionCallback<String>) connection -> gate.pass());
        }
    }
}
