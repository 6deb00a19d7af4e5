package dev.offload.offloading.webflux;

import static dev.offload.support.Eventually.eventually;
import static dev.offload.support.Where.headers;
import static dev.offload.support.Where.now;
import static dev.offload.support.Where.on;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offload.Blocking;
import dev.offload.Offload;
import dev.offload.support.App;
import dev.offload.support.Gate;
import dev.offload.support.Meters;
import dev.offload.support.RawClient;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.core.io.FileSystemResource;
import org.springframework.core.io.Resource;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Flux;

class StreamingIT extends ServerTest {

    private static final String HERE = on("default");

    private static volatile Scene scene;

    @Override
    App.Builder application() {
        return App.webFlux(Streams.class)
                .properties(
                        "offload.schedulers.default.max-concurrency=1", "offload.schedulers.default.queue-capacity=1");
    }

    @BeforeEach
    void reset() {
        Meters.awaitIdle(app);
        scene = new Scene();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 1_000, 20_011})
    void arrayArrivesWholeAndIsEncodedOnTheScheduler(int rows) {
        String expected =
                IntStream.range(0, rows).mapToObj(n -> "{\"n\":" + n + "}").collect(Collectors.joining(",", "[", "]"));

        assertThat(app.get("/rows?count=" + rows, headers()).body()).isEqualTo(expected);
        assertThat(scene.places).isSubsetOf(HERE);
        assertThat(scene.closedOn).succeedsWithin(App.DEADLINE).isEqualTo(HERE);
    }

    @Test
    void millionRowsWaitForTheirReaderWithoutAThread() {
        try (Stream<String> lines = app.send(
                        app.request("/rows?count=1000000&pad=100", headers("Accept", "application/x-ndjson")),
                        BodyHandlers.ofLines())
                .body()) {
            int[] before = {-1};
            eventually(() -> {
                Meters.awaitIdle(app);
                int last = before[0];
                before[0] = scene.produced.get();
                assertThat(before[0]).isEqualTo(last);
            });
            assertThat(before[0])
                    .as("rows produced for a reader who takes none")
                    .isLessThan(200_000);

            AtomicInteger next = new AtomicInteger();
            lines.forEach(line -> assertThat(line).contains("\"n\":" + next.getAndIncrement()));
            assertThat(next).hasValue(1_000_000);
        }
        assertThat(scene.closedOn).succeedsWithin(App.DEADLINE).isEqualTo(HERE);
    }

    @ParameterizedTest
    @ValueSource(strings = {"application/json", "application/x-ndjson", "text/event-stream"})
    void rowsAreNotHeldBackForOnesThatHaveNotCome(String type) throws IOException {
        try (RawClient client = new RawClient(app, "GET /pauses", "Accept", type)) {
            client.readUntil("{\"n\":2}");
            scene.gate.open();
            assertThat(client.readAll()).contains("{\"n\":3}");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"application/json", "application/x-ndjson", "text/event-stream"})
    void rowGoesOutWhileItsSourceLooksForTheNext(String type) throws IOException {
        try (RawClient client = new RawClient(app, "GET /looks-ahead", "Accept", type)) {
            for (int n = 0; n < 3; n++) {
                client.readUntil("{\"n\":" + n + "}");
                scene.rowsRead.release();
            }
            assertThat(client.readAll()).contains("{\"n\":3}");
        }
    }

    @Test
    void streamIsClosedOnTheSchedulerWhenItsClientLeaves() throws IOException {
        try (RawClient client = new RawClient(app, "GET /rows?count=2000000000", headers())) {
            client.readUntil("{\"n\":10}");
        }

        assertThat(scene.closedOn).succeedsWithin(App.DEADLINE).isEqualTo(HERE);
    }

    @Test
    void producerThatHoldsItsThreadHearsThatItsClientLeft() throws IOException {
        try (RawClient client = new RawClient(app, "GET /tails", headers("Accept", "application/x-ndjson"))) {
            client.readUntil("{\"n\":99999}");
        }

        assertThat(scene.closedOn).succeedsWithin(App.DEADLINE).isEqualTo(HERE);
    }

    @Test
    void streamCompletesAlthoughTheQueueFilledMeanwhile() {
        try (Stream<String> lines = app.send(
                        app.request("/rows?count=300000&pad=100", "Accept", "application/x-ndjson"),
                        BodyHandlers.ofLines())
                .body()) {
            var running = app.getAsync("/pauses");
            scene.gate.awaitArrivals(1);
            var queued = app.bean(Offload.class).run(() -> {}).toFuture();
            assertThat(app.get("/rows?count=1").statusCode()).isEqualTo(503);
            CompletableFuture<Long> count = CompletableFuture.supplyAsync(lines::count);
            scene.gate.open();

            assertThat(count).succeedsWithin(App.DEADLINE).isEqualTo(300_000L);
            assertThat(CompletableFuture.allOf(running, queued)).succeedsWithin(App.DEADLINE);
        }
    }

    @Test
    void errorInMidStreamBreaksTheResponse() {
        assertThatThrownBy(() -> app.get("/breaks")).isInstanceOf(UncheckedIOException.class);
    }

    @Test
    void rowsFromAnotherThreadAllArrive() {
        assertThat(app.get("/ticks", "Accept", "application/x-ndjson").body().lines())
                .hasSize(300);
    }

    @Test
    void fileIsServedWholeAndInRanges(@TempDir Path folder) throws IOException {
        scene.file = Files.writeString(folder.resolve("report.txt"), "0123456789".repeat(100_000));

        assertThat(app.get("/file").body()).hasSize(1_000_000);
        assertThat(app.get("/file", "Range", "bytes=12-14").body()).isEqualTo("234");
    }

    static final class Scene {
        final Gate gate = new Gate();
        final Semaphore rowsRead = new Semaphore(1);
        final Set<String> places = ConcurrentHashMap.newKeySet();
        final AtomicInteger produced = new AtomicInteger();
        final CompletableFuture<String> closedOn = new CompletableFuture<>();
        volatile Path file;
    }

    static class Row {
        private final int n;

        Row(int n) {
            this.n = n;
        }

        public int getN() {
            if (n % 97 == 0) {
                scene.places.add(now());
            }
            return n;
        }
    }

    record Padded(int n, String pad) {}

    @Blocking
    @RestController
    static class Streams {
        @GetMapping("/rows")
        Flux<Object> rows(@RequestParam int count, @RequestParam(defaultValue = "0") int pad) {
            Scene own = scene;
            String padding = "x".repeat(pad);
            return Flux.fromStream(() -> IntStream.range(0, count).boxed().onClose(() -> own.closedOn.complete(now())))
                    .map(n -> {
                        own.produced.incrementAndGet();
                        return pad == 0 ? new Row(n) : new Padded(n, padding);
                    });
        }

        @GetMapping("/pauses")
        Flux<Row> pauses() {
            return Flux.range(0, 4).map(n -> {
                if (n == 3) {
                    scene.gate.pass();
                }
                return new Row(n);
            });
        }

        /** {@code fromStream} waits for the next row before it returns from sending one. */
        @GetMapping("/looks-ahead")
        Flux<Row> looksAhead() {
            Semaphore rowsRead = scene.rowsRead;
            return Flux.fromStream(Stream.iterate(0, n -> n < 4, n -> n + 1).map(n -> {
                try {
                    assertThat(rowsRead.tryAcquire(App.DEADLINE.toSeconds(), TimeUnit.SECONDS))
                            .isTrue();
                } catch (InterruptedException e) {
                    throw new IllegalStateException(e);
                }
                return new Row(n);
            }));
        }

        @GetMapping("/tails")
        Flux<Row> tails() {
            return Flux.create(sink -> {
                IntStream.range(0, 100_000).mapToObj(Row::new).forEach(sink::next);
                while (!sink.isCancelled()) {
                    LockSupport.parkNanos(1_000_000);
                }
                scene.closedOn.complete(now());
            });
        }

        @GetMapping("/breaks")
        Flux<Row> breaks() {
            return Flux.range(0, 10).map(Row::new).concatWith(Flux.error(new ArithmeticException()));
        }

        @GetMapping("/ticks")
        Flux<Row> ticks() {
            return Flux.range(0, 300).delayElements(Duration.ofNanos(1)).map(Row::new);
        }

        @GetMapping("/file")
        Resource file() {
            return new FileSystemResource(scene.file);
        }
    }
}
