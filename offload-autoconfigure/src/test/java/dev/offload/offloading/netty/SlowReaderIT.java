package dev.offload.offloading.netty;

import static dev.offload.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.offload.Blocking;
import dev.offload.support.App;
import dev.offload.support.Meters;
import dev.offload.support.RawClient;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelOption;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.http.server.reactive.ServerHttpResponseDecorator;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Flux;
import reactor.netty.Connection;

class SlowReaderIT {
    /** Both sockets' buffers are set to 16 KB, which Linux doubles. */
    private static final int IN_THE_KERNEL = 64 * 1024;

    private static final int BODY_BYTES = 4_000_000;
    private static final int CLIENTS = 260;
    private static final int LIMIT = 230_000;

    /** A pool would hide what is in use. */
    private static final UnpooledByteBufAllocator ALLOCATOR = new UnpooledByteBufAllocator(true);

    private static App app;
    private static volatile AtomicLong produced = new AtomicLong();

    @BeforeAll
    static void start() {
        app = App.webFlux(Rows.class).start();
    }

    @AfterAll
    static void stop() {
        app.close();
    }

    @ParameterizedTest
    @CsvSource({"application/json, 1000", "application/x-ndjson, 1000", "text/event-stream, 10000"})
    void littleMemoryIsHeldForEachClientThatDoesNotRead(String type, int rowBytes) throws IOException {
        List<RawClient> clients = new ArrayList<>();
        eventually(() -> assertThat(ALLOCATOR.metric().usedDirectMemory()).isZero());
        long before = memoryInUse();
        try {
            while (clients.size() < CLIENTS) {
                clients.add(new RawClient(app, "GET /rows?bytes=" + rowBytes, "Accept", type));
            }
            for (RawClient client : clients) {
                client.readUntil("#");
            }
            awaitStandstill();
            long each = (memoryInUse() - before) / CLIENTS;
            System.out.printf("%s, rows of %d bytes: %d bytes for each client%n", type, rowBytes, each);

            assertThat(each).isLessThan(LIMIT);
        } finally {
            for (RawClient client : clients) {
                client.close();
            }
        }
    }

    @ParameterizedTest
    @CsvSource({
        "application/json, 100",
        "application/json, 10000",
        "application/x-ndjson, 100",
        "application/x-ndjson, 80000",
        "text/event-stream, 1000",
        "text/event-stream, 40000"
    })
    void sourcePausesForAClientThatDoesNotReadAndItGetsAllOnceItDoes(String type, int rowBytes) throws IOException {
        produced = new AtomicLong();
        try (RawClient client = new RawClient(app, "GET /rows?bytes=" + rowBytes, "Accept", type)) {
            eventually(() -> assertThat(produced).hasPositiveValue());
            awaitStandstill();

            assertThat(produced).hasValueLessThan(LIMIT + IN_THE_KERNEL);
            assertThat(client.readAll().chars().filter(c -> c == '#').count())
                    .isEqualTo(BODY_BYTES / rowBytes * (rowBytes - Row.FRAME));
        }
    }

    private static void awaitStandstill() {
        AtomicLong seen = new AtomicLong();
        await().during(Duration.ofMillis(300))
                .atMost(App.DEADLINE)
                .until(() -> seen.getAndSet(produced.get()) == seen.get());
        Meters.awaitIdle(app);
    }

    /** The heap after a collection, and the connections' direct memory. */
    private static long memoryInUse() {
        System.gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed()
                + ALLOCATOR.metric().usedDirectMemory();
    }

    record Row(String text) {
        static final long FRAME = "{\"text\":\"\"},".length();
    }

    @RestController
    static class Rows {
        @Blocking
        @GetMapping("/rows")
        Flux<Row> rows(@RequestParam int bytes, ServerHttpResponse response) {
            Channel channel = ServerHttpResponseDecorator.<Connection>getNativeResponse(response)
                    .channel();
            channel.config().setOption(ChannelOption.SO_SNDBUF, 16 * 1024);
            channel.config().setAllocator(ALLOCATOR);
            Row row = new Row("#".repeat((int) (bytes - Row.FRAME)));
            AtomicLong own = produced;
            return Flux.range(0, BODY_BYTES / bytes).map(n -> {
                own.addAndGet(bytes);
                return row;
            });
        }
    }
}
