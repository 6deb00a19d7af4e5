package dev.offload.autoconfigure;

import static dev.offload.support.App.DEADLINE;
import static dev.offload.support.Eventually.eventually;
import static dev.offload.support.Rig.assertRejected;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offload.Blocking;
import dev.offload.Offload;
import dev.offload.OffloadRejectedException.Reason;
import dev.offload.support.App;
import dev.offload.support.App.Feature;
import dev.offload.support.Gate;
import dev.offload.support.Meters;
import dev.offload.support.RawClient;
import io.micrometer.context.ContextRegistry;
import java.io.IOException;
import java.lang.reflect.Method;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.test.util.ReflectionTestUtils;
import org.springframework.util.ClassUtils;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

class LifecycleIT {

    @Test
    void requestsDrainThenBackgroundWorkAndOnlyThenTheDatabaseCloses() {
        App app = App.webFlux(Handlers.class)
                .with(Feature.JDBC)
                .properties(
                        "offload.schedulers.default.max-concurrency=1",
                        "offload.schedulers.background.max-concurrency=1")
                .start();
        Handlers handlers = app.bean(Handlers.class);
        Offload background = app.bean(Offload.class).on("background");
        Gate later = new Gate();
        List<CompletableFuture<HttpResponse<String>>> requests = List.of(app.getAsync("/"), app.getAsync("/"));
        background.call(later::pass).subscribe();
        CompletableFuture<Integer> queued = background.call(handlers::query).toFuture();
        Meters.await(app, 2, "offload.scheduler.queued");

        CompletableFuture<Void> closed = CompletableFuture.runAsync(app::close);
        eventually(() -> assertThatThrownBy(() -> new RawClient(app, "GET /actuator/health").close())
                .isInstanceOf(IOException.class));
        handlers.gate.open();

        requests.forEach(response -> assertThat(response.join().body()).isEqualTo("1"));
        eventually(() -> assertThatThrownBy(() -> background.executor().execute(() -> {}))
                .hasMessageContaining("shutting down"));
        assertThat(closed).isNotDone();
        later.open();
        assertThat(queued).succeedsWithin(DEADLINE).isEqualTo(1);
        assertThat(closed).succeedsWithin(DEADLINE);
    }

    @Test
    void bootsShutdownTimeoutBoundsTheWait() {
        try (Gate gate = new Gate()) {
            App app = App.nonWeb()
                    .properties("spring.lifecycle.timeout-per-shutdown-phase=50ms")
                    .start();
            CompletableFuture<String> stuck =
                    app.bean(Offload.class).call(gate::pass).toFuture();
            gate.awaitArrivals(1);

            app.close();

            assertRejected(stuck, Reason.SHUTDOWN);
        }
    }

    @Test
    void contextThatIsStoppedAndStartedAgainWorks() {
        try (App app = App.webFlux(Handlers.class).with(Feature.JDBC).start()) {
            app.bean(Handlers.class).gate.open();

            app.context().stop();
            assertRejected(app.bean(Offload.class).run(() -> {}).toFuture(), Reason.SHUTDOWN);
            app.context().start();

            assertThat(app.get("/").body()).isEqualTo("1");
        }
    }

    @Test
    void endlessWorkDoesNotHoldUpShutdown() throws IOException {
        App app = App.webFlux(Endless.class)
                .properties("server.shutdown=immediate", "spring.lifecycle.timeout-per-shutdown-phase=40s")
                .start();
        Offload offload = app.bean(Offload.class);
        CompletableFuture<?> polling = offload.run(() -> LockSupport.parkNanos(1_000_000))
                .repeat()
                .then()
                .toFuture();
        CompletableFuture<?> consuming =
                app.bean(Endless.class).messages().then().toFuture();
        try (app;
                RawClient ticks = new RawClient(app, "GET /ticks");
                RawClient messages = new RawClient(app, "GET /messages")) {
            ticks.readUntil("data:");
            messages.readUntil("first");

            assertThat(CompletableFuture.runAsync(app::close)).succeedsWithin(DEADLINE);
        }
        assertRejected(polling, Reason.SHUTDOWN);
        assertRejected(consuming, Reason.SHUTDOWN);
    }

    @Test
    void pausedContextKeepsItsSchedulersAndPeriodicTasks() {
        Method pause = ClassUtils.getMethodIfAvailable(ConfigurableApplicationContext.class, "pause");
        Assumptions.assumeTrue(pause != null, "Spring 6 cannot pause a context");
        try (App app = App.nonWeb().start()) {
            Offload offload = app.bean(Offload.class);
            AtomicInteger ticks = new AtomicInteger();
            offload.scheduler().schedulePeriodically(ticks::incrementAndGet, 0, 1, TimeUnit.MILLISECONDS);

            ReflectionTestUtils.invokeMethod(app.context(), "pause");
            assertThat(offload.call(() -> 1).block(DEADLINE)).isEqualTo(1);
            ReflectionTestUtils.invokeMethod(app.context(), "restart");

            int before = ticks.get();
            eventually(() -> assertThat(ticks).hasValueGreaterThan(before + 1));
        }
    }

    @Test
    void twentyContextsLeaveNoThreadAndNoGlobalBehind() {
        List<?> accessors = List.copyOf(ContextRegistry.getInstance().getThreadLocalAccessors());
        Runnable task = () -> {};

        for (int i = 0; i < 20; i++) {
            try (App app = App.nonWeb()
                    .properties("offload.schedulers.cycled.max-queue-wait=1h")
                    .start()) {
                Offload offload = app.bean(Offload.class).on("cycled");
                Flux.range(0, 500)
                        .flatMap(n -> offload.run(task), 500)
                        .then(Mono.delay(Duration.ofMillis(1), offload.scheduler()))
                        .block(DEADLINE);
            }
        }

        eventually(() -> assertThat(Thread.getAllStackTraces().keySet())
                .noneMatch(thread -> thread.getName().contains("cycled")));
        assertThat(ContextRegistry.getInstance().getThreadLocalAccessors()).isEqualTo(accessors);
        assertThat(Schedulers.onSchedule(task)).isSameAs(task);
    }

    @RestController
    @Blocking
    static class Endless {
        @GetMapping(path = "/ticks", produces = "text/event-stream")
        public Flux<Long> ticks() {
            return Flux.interval(Duration.ofMillis(10)).onBackpressureDrop();
        }

        @GetMapping(path = "/messages", produces = "text/event-stream")
        public Flux<String> messages() {
            BlockingQueue<String> queue = new LinkedBlockingQueue<>(List.of("first"));
            return Mono.fromCallable(queue::take).repeat();
        }
    }

    @RestController
    static class Handlers {
        final Gate gate = new Gate();
        private final JdbcTemplate jdbc;

        Handlers(JdbcTemplate jdbc) {
            this.jdbc = jdbc;
        }

        @Blocking
        @GetMapping("/")
        int get() {
            gate.pass();
            return query();
        }

        int query() {
            return jdbc.queryForObject("select 1", Integer.class);
        }
    }
}
