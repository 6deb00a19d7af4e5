package dev.offload.offloading.transaction;

import static dev.offload.support.App.DEADLINE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offload.Blocking;
import dev.offload.Offload;
import dev.offload.support.App;
import dev.offload.support.App.Feature;
import dev.offload.support.Postgres;
import io.r2dbc.spi.Connection;
import io.r2dbc.spi.ConnectionFactories;
import io.r2dbc.spi.ConnectionFactory;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityListeners;
import jakarta.persistence.EntityManager;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.aopalliance.intercept.MethodInterceptor;
import org.aspectj.lang.ProceedingJoinPoint;
import org.aspectj.lang.annotation.Around;
import org.aspectj.lang.annotation.Aspect;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.boot.autoconfigure.AutoConfigurationPackage;
import org.springframework.context.annotation.Bean;
import org.springframework.core.annotation.Order;
import org.springframework.data.annotation.CreatedBy;
import org.springframework.data.domain.AuditorAware;
import org.springframework.data.jpa.domain.support.AuditingEntityListener;
import org.springframework.data.jpa.repository.config.EnableJpaAuditing;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.r2dbc.connection.DelegatingConnectionFactory;
import org.springframework.r2dbc.connection.R2dbcTransactionManager;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.security.authentication.TestingAuthenticationToken;
import org.springframework.security.core.context.ReactiveSecurityContextHolder;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.transaction.ReactiveTransactionManager;
import org.springframework.transaction.TransactionManager;
import org.springframework.transaction.annotation.AnnotationTransactionAttributeSource;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.interceptor.TransactionInterceptor;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.WebFilter;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.util.retry.Retry;

class TransactionsIT {

    private static App start(String database, Feature feature, Class<?>... components) {
        String url = database.equals("h2") ? "jdbc:h2:mem:" + feature : Postgres.url();
        return App.webFlux(components)
                .with(Feature.JDBC, feature)
                .properties(
                        "spring.datasource.url=" + url,
                        "spring.jpa.hibernate.ddl-auto=create",
                        "offload.schedulers.default.max-concurrency=1")
                .start();
    }

    @ParameterizedTest
    @ValueSource(strings = {"h2", "postgresql"})
    void jdbcTransactionCoversAllOfAMethodsWork(String database) {
        try (App app = start(database, Feature.JDBC, Orders.class, Ledger.class, Retrying.class, Repositories.class)) {
            JdbcTemplate jdbc = app.bean(JdbcTemplate.class);
            jdbc.execute("create table entry (name varchar(20))");
            Ledger ledger = app.bean(Ledger.class);
            List<Object> transactions = new CopyOnWriteArrayList<>();

            for (String shape : List.of("plain", "lazy", "future")) {
                assertThat(app.get("/" + shape + "?name=" + shape).statusCode()).isEqualTo(200);
                assertThat(app.get("/" + shape + "?name=bad").statusCode()).isEqualTo(500);
            }
            assertThat(app.get("/checked").body()).isEqualTo("unwrapped");
            assertThatThrownBy(() -> ledger.failing(transactions).retry(2).block(DEADLINE))
                    .isInstanceOf(ArithmeticException.class);
            List<String> attempts = new CopyOnWriteArrayList<>();
            assertThatThrownBy(() -> ledger.retried(attempts).block(DEADLINE))
                    .hasRootCauseInstanceOf(ArithmeticException.class);
            assertThat(attempts).hasSize(3).allMatch(attempt -> attempt.matches("offload-default-\\d+ true"));
            assertThatThrownBy(() -> app.bean(Repository.class).add(jdbc).block(DEADLINE))
                    .isInstanceOf(ArithmeticException.class);
            assertThat(ledger.wandering().block(DEADLINE)).isEqualTo("wandering");
            assertThatThrownBy(() -> ledger.parent().block(DEADLINE)).isInstanceOf(ArithmeticException.class);

            assertThat(jdbc.queryForList("select name from entry", String.class))
                    .containsExactlyInAnyOrder("plain", "lazy", "future", "child", "wandering");
            assertThat(transactions).hasSize(3).doesNotHaveDuplicates();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"h2", "postgresql"})
    void jpaTransactionCoversALazyMonoAndAuditingSeesTheUser(String database) {
        try (App app = start(database, Feature.JPA, Notes.class, Auditing.class)) {
            assertThat(app.get("/note?fail=false").statusCode()).isEqualTo(200);
            assertThat(app.get("/note?fail=true").statusCode()).isEqualTo(500);

            assertThat(app.bean(JdbcTemplate.class).queryForList("select author from note", String.class))
                    .containsExactly("ann");
        }
    }

    @Test
    void reactiveTransactionStillWorksAndTheBodyRunsOnTheScheduler() {
        try (App app = App.nonWeb(Reactive.class, ReactiveLedger.class).start()) {
            DatabaseClient database = app.bean(DatabaseClient.class);
            database.sql("create table entry (name varchar(60))").then().block(DEADLINE);
            ReactiveLedger ledger = app.bean(ReactiveLedger.class);

            ledger.add(false).blockLast(DEADLINE);
            assertThatThrownBy(() -> ledger.add(true).blockLast(DEADLINE)).isInstanceOf(ArithmeticException.class);

            assertThat(database.sql("select name from entry")
                            .mapValue(String.class)
                            .all()
                            .collectList()
                            .block(DEADLINE))
                    .singleElement()
                    .asString()
                    .startsWith("offload-default-");
        }
    }

    private static String insert(JdbcTemplate jdbc, String name) {
        jdbc.update("insert into entry values (?)", name);
        if (name.equals("bad")) {
            throw new ArithmeticException();
        }
        return name;
    }

    @Blocking
    @Transactional
    @RestController
    static class Orders {
        private final JdbcTemplate jdbc;

        Orders(JdbcTemplate jdbc) {
            this.jdbc = jdbc;
        }

        @GetMapping("/plain")
        String plain(@RequestParam String name) {
            return insert(jdbc, name);
        }

        @GetMapping("/lazy")
        Mono<String> lazy(@RequestParam String name) {
            return Mono.fromCallable(() -> insert(jdbc, name));
        }

        @GetMapping("/future")
        CompletableFuture<String> future(@RequestParam String name) {
            return CompletableFuture.completedFuture(name).thenApply(this::plain);
        }

        @GetMapping("/checked")
        @Transactional(rollbackFor = IOException.class)
        Mono<String> checked() {
            return lazy("checked").then(Mono.error(new IOException()));
        }

        @ExceptionHandler(IOException.class)
        String handle(Exception error) {
            return error instanceof IOException ? "unwrapped" : error.toString();
        }
    }

    @Blocking
    @Transactional
    static class Ledger {
        private final JdbcTemplate jdbc;
        private final Offload offload;

        Ledger(JdbcTemplate jdbc, Offload offload) {
            this.jdbc = jdbc;
            this.offload = offload;
        }

        public Mono<String> failing(List<Object> transactions) {
            return Mono.fromCallable(() -> {
                transactions.add(TransactionSynchronizationManager.getResource(jdbc.getDataSource()));
                return insert(jdbc, "bad");
            });
        }

        public Mono<String> retried(List<String> attempts) {
            return Mono.fromCallable(() -> {
                attempts.add(Thread.currentThread().getName() + " "
                        + TransactionSynchronizationManager.isActualTransactionActive());
                return insert(jdbc, "bad");
            });
        }

        public Mono<String> wandering() {
            return Mono.fromCallable(() -> insert(jdbc, "wandering")).delayElement(Duration.ofNanos(1));
        }

        /** The scheduler is full, and the child must still not join its parent's transaction. */
        public Mono<String> parent() {
            offload.call(() -> insert(jdbc, "child")).block(DEADLINE);
            return Mono.just(insert(jdbc, "bad"));
        }
    }

    /** Proceeds once and subscribes again after a delay, as Spring's own retry does. */
    @Aspect
    @Order(0)
    static class Retrying {
        @Around("execution(* *..Ledger.retried(..))")
        Object retry(ProceedingJoinPoint call) throws Throwable {
            return ((Mono<?>) call.proceed()).retryWhen(Retry.fixedDelay(2, Duration.ofMillis(1)));
        }
    }

    interface Repository {
        @Blocking
        @Transactional
        Mono<String> add(JdbcTemplate jdbc);
    }

    /** Built as Spring Data builds one: a proxy with its own transaction advice, and no target that has the method. */
    static class Repositories {
        @Bean
        Repository repository(TransactionManager transactions) {
            ProxyFactory factory = new ProxyFactory(new Class<?>[] {Repository.class});
            factory.addAdvice(
                    new TransactionInterceptor(transactions, new AnnotationTransactionAttributeSource(false)));
            factory.addAdvice((MethodInterceptor)
                    call -> Mono.fromCallable(() -> insert((JdbcTemplate) call.getArguments()[0], "bad")));
            return (Repository) factory.getProxy();
        }
    }

    @Entity(name = "note")
    @EntityListeners(AuditingEntityListener.class)
    static class Note {
        @Id
        @GeneratedValue
        Long id;

        @CreatedBy
        String author;
    }

    @RestController
    static class Notes {
        private final EntityManager entities;

        Notes(EntityManager entities) {
            this.entities = entities;
        }

        @Blocking
        @Transactional
        @GetMapping("/note")
        Mono<Void> add(@RequestParam boolean fail) {
            return Mono.fromRunnable(() -> {
                entities.persist(new Note());
                entities.flush();
                if (fail) {
                    throw new ArithmeticException();
                }
            });
        }
    }

    @EnableJpaAuditing
    @AutoConfigurationPackage
    static class Auditing {
        @Bean
        AuditorAware<String> auditor() {
            return () -> Optional.of(
                    SecurityContextHolder.getContext().getAuthentication().getName());
        }

        @Bean
        WebFilter signIn() {
            return (exchange, chain) -> chain.filter(exchange)
                    .contextWrite(ReactiveSecurityContextHolder.withAuthentication(
                            new TestingAuthenticationToken("ann", "")));
        }
    }

    @EnableTransactionManagement
    static class Reactive {
        /** Like a network driver, it delivers connections on a thread of its own. */
        @Bean
        ConnectionFactory connections() {
            return new DelegatingConnectionFactory(
                    ConnectionFactories.get("r2dbc:h2:mem:///reactive;DB_CLOSE_DELAY=-1")) {
                @Override
                public Mono<? extends Connection> create() {
                    return super.create().publishOn(Schedulers.parallel());
                }
            };
        }

        @Bean
        ReactiveTransactionManager transactions(ConnectionFactory connections) {
            return new R2dbcTransactionManager(connections);
        }

        @Bean
        DatabaseClient database(ConnectionFactory connections) {
            return DatabaseClient.create(connections);
        }
    }

    static class ReactiveLedger {
        private final DatabaseClient database;

        ReactiveLedger(DatabaseClient database) {
            this.database = database;
        }

        @Blocking
        @Transactional
        Flux<Void> add(boolean fail) {
            return database.sql("insert into entry values (:name)")
                    .bind("name", Thread.currentThread().getName())
                    .then()
                    .thenMany(fail ? Flux.error(new ArithmeticException()) : Flux.empty());
        }
    }
}
