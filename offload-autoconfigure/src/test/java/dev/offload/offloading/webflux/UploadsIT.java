package dev.offload.offloading.webflux;

import static dev.offload.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.Blocking;
import dev.offload.support.App;
import dev.offload.support.BufferAudit;
import dev.offload.support.Gate;
import dev.offload.support.Meters;
import dev.offload.support.RawClient;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.reactivestreams.Subscription;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.core.io.buffer.DataBufferUtils;
import org.springframework.http.codec.multipart.PartEvent;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import reactor.core.publisher.BaseSubscriber;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Bodies that are not read to their end, under Netty's paranoid leak detection. */
class UploadsIT {
    private static final int ROUNDS = 100;
    private static final String ROW = "{\"text\":\"" + "x".repeat(988) + "\"}\n";
    private static final String PART = "--b\r\nContent-Disposition: form-data; name=\"f\"; filename=\"f\"\r\n\r\n";
    private static final Semaphore ARRIVED = new Semaphore(0);
    private static final Semaphore ENDED = new Semaphore(0);

    private static BufferAudit buffers;
    private static App app;
    private static volatile Gate gate;
    private static volatile CompletableFuture<Long> lateRead;

    @BeforeAll
    static void start() {
        app = App.webFlux(Plain.class, Offloaded.class, Progress.class).start();
        buffers = new BufferAudit();
    }

    @AfterAll
    static void stop() {
        buffers.close();
        app.close();
    }

    @ParameterizedTest
    @CsvSource({
        "/text, text/plain",
        "/json, application/json",
        "/first-row, application/x-ndjson",
        "/first-line, text/plain",
        "/first-buffer, text/plain"
    })
    void bodyOverTheLimitOrReadInPartIsAnsweredAsWithoutTheAnnotation(String path, String type) throws IOException {
        String body = path.equals("/json") ? "{\"text\":\"" + "x".repeat(300_000) + "\"}" : ROW.repeat(300);
        String expected = status("/plain" + path, type, body);
        assertThat(expected).contains(path.startsWith("/first") ? "200" : "413");

        for (int i = 0; i < ROUNDS; i++) {
            assertThat(status("/offloaded" + path, type, body)).isEqualTo(expected);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "/text, text/plain",
        "/blocks, text/plain",
        "/rows, application/x-ndjson",
        "/events, multipart/form-data; boundary=b"
    })
    void abortedUploadLeavesNothingBehind(String path, String type) throws Exception {
        ARRIVED.drainPermits();
        ENDED.drainPermits();

        for (int i = 0; i < ROUNDS; i++) {
            try (RawClient client =
                    new RawClient(app, "POST /offloaded" + path, "Content-Type", type, "Content-Length", "250000")) {
                client.send((path.equals("/events") ? PART : "") + ROW.repeat(i));
                assertThat(ARRIVED.tryAcquire(App.DEADLINE.toSeconds(), TimeUnit.SECONDS))
                        .isTrue();
                client.send(ROW.repeat(i));
                if (i % 2 == 0) {
                    client.resetOnClose();
                }
            }
        }

        eventually(() -> assertThat(ENDED.availablePermits()).isGreaterThanOrEqualTo(ROUNDS));
    }

    @Test
    void bodyThatWasDiscardedBeforeTheHandlerAskedDoesNotLookEmpty() throws IOException {
        gate = new Gate();
        lateRead = new CompletableFuture<>();
        ENDED.drainPermits();
        try (RawClient client = new RawClient(app, "POST /offloaded/late", "Content-Length", "250000")) {
            client.send(ROW);
            gate.awaitArrivals(1);
        }
        eventually(() -> assertThat(ENDED.availablePermits()).isPositive());
        gate.open();

        eventually(() -> assertThat(lateRead).isDone());
        assertThat(lateRead).isCompletedExceptionally();
    }

    @Test
    void buffersAreReleasedAlthoughTheirReaderDoesNotPassTheCancellationOn() throws IOException {
        ARRIVED.drainPermits();
        ENDED.drainPermits();
        try (RawClient client = new RawClient(app, "POST /offloaded/stops", "Transfer-Encoding", "chunked")) {
            client.send("1\r\nx\r\n".repeat(100) + "0\r\n\r\n");
            // The request, and its first buffer.
            eventually(() -> assertThat(ARRIVED.availablePermits()).isEqualTo(2));
        }
        eventually(() -> assertThat(ENDED.availablePermits()).isPositive());
    }

    private static String status(String path, String type, String body) throws IOException {
        try (RawClient client = new RawClient(app)) {
            StringBuilder request = new StringBuilder("POST " + path + " HTTP/1.1\r\nHost: localhost\r\n"
                    + "Transfer-Encoding: chunked\r\nContent-Type: " + type + "\r\n\r\n");
            for (int from = 0; from < body.length(); from += 4_000) {
                String chunk = body.substring(from, Math.min(body.length(), from + 4_000));
                request.append("%x\r\n%s\r\n".formatted(chunk.length(), chunk));
            }
            client.send(request + "0\r\n\r\n");
            return client.readUntil("\r\n");
        }
    }

    @AfterEach
    void eachBufferWasReleasedOnce() {
        Meters.awaitIdle(app);
        buffers.assertEachBufferWasReleasedOnce();
    }

    static class Progress implements WebFilter {
        @Override
        public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
            ARRIVED.release();
            return chain.filter(exchange).doFinally(signal -> ENDED.release());
        }
    }

    @RestController
    @RequestMapping("/plain")
    static class Plain {
        @PostMapping("/text")
        public int text(@RequestBody String body) {
            return body.length();
        }

        @PostMapping("/json")
        public int json(@RequestBody Map<String, String> body) {
            return body.size();
        }

        @PostMapping("/first-row")
        public Mono<Integer> firstRow(@RequestBody Flux<Map<String, String>> rows) {
            return rows.next().map(Map::size);
        }

        @PostMapping("/first-line")
        public Mono<Integer> firstLine(@RequestBody Flux<String> lines) {
            return lines.next().map(String::length);
        }

        @PostMapping("/first-buffer")
        public Mono<Boolean> firstBuffer(ServerHttpRequest request) {
            return request.getBody()
                    .map(buffer -> DataBufferUtils.release(buffer))
                    .next();
        }

        @PostMapping("/rows")
        public Mono<Long> rows(@RequestBody Flux<Map<String, String>> rows) {
            return rows.count();
        }

        @PostMapping("/events")
        public Mono<Long> events(@RequestBody Flux<PartEvent> events) {
            return events.map(event -> DataBufferUtils.release(event.content())).count();
        }
    }

    @Blocking
    @RestController
    @RequestMapping("/offloaded")
    static class Offloaded extends Plain {
        @PostMapping("/blocks")
        public int blocks(@RequestBody Mono<String> body) {
            return body.block(App.DEADLINE).length();
        }

        /** Spring's multipart parser ends up like this when a cancellation races with a part's headers. */
        @PostMapping("/stops")
        public Mono<Void> stops(ServerHttpRequest request) {
            request.getBody().subscribe(new BaseSubscriber<>() {
                @Override
                protected void hookOnSubscribe(Subscription subscription) {
                    request(1);
                }

                @Override
                protected void hookOnNext(DataBuffer first) {
                    ARRIVED.release();
                }
            });
            return Mono.never();
        }

        @PostMapping("/late")
        public void late(@RequestBody Flux<String> lines) {
            gate.pass();
            lines.count().subscribe(lateRead::complete, lateRead::completeExceptionally);
        }
    }
}
