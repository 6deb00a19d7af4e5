package dev.offload.soak;

import dev.offload.support.App;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.netty.channel.ChannelOption;
import io.netty.handler.codec.http.HttpMethod;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.TimeoutException;
import java.util.function.UnaryOperator;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.netty.ByteBufFlux;
import reactor.netty.http.HttpProtocol;
import reactor.netty.http.client.Http2AllocationStrategy;
import reactor.netty.http.client.HttpClient;
import reactor.netty.resources.ConnectionProvider;

/** The soak's client: a seeded mix of requests, some of which send late, read late or leave. */
final class Traffic implements AutoCloseable {
    /** What the client saw. */
    enum Outcome {
        /** A 200 with the right body. */
        ANSWERED,
        /** The error that the handler was asked for: a 409, or a stream that broke off. */
        FAILED,
        REJECTED,
        ABANDONED,
        WRONG
    }

    record Result(int id, String path, Outcome outcome, String detail) {}

    private static final String LINE = "{\"text\":\"" + Handlers.ROW.text() + "\"}\n";

    /** Without leak detection, so that each leak found is the server's. */
    private static final ByteBufAllocator UNTRACKED = new UnpooledByteBufAllocator(false, true);

    private final ConnectionProvider connections;
    private final HttpClient client;

    Traffic(App app, HttpProtocol protocol) {
        // Netty closes an HTTP/2 connection on which more than 200 streams are reset, so the streams are spread.
        connections = ConnectionProvider.builder("soak")
                .allocationStrategy(Http2AllocationStrategy.builder()
                        .maxConnections(1_000)
                        .maxConcurrentStreams(20)
                        .build())
                .pendingAcquireMaxCount(-1)
                .build();
        client = HttpClient.create(connections)
                .protocol(protocol)
                .host("127.0.0.1")
                .port(app.port())
                .disableRetry(true)
                .option(ChannelOption.ALLOCATOR, UNTRACKED)
                .option(ChannelOption.SO_RCVBUF, 32 * 1024)
                .headers(headers -> headers.set("Accept", "application/x-ndjson"));
    }

    Mono<Result> hung(int id) {
        return send(id, "/healthy/hangs", Mono.just(LINE.repeat(10)).flux(), "", UnaryOperator.identity());
    }

    Mono<Result> any(int id) {
        Random random = new Random(id * 0x9E3779B97F4A7C15L);
        String at = random.nextBoolean() ? "/healthy" : "/overloaded";
        Duration moment = Duration.ofMillis(random.nextInt(150));
        int rows = random.nextInt(4) == 0 ? 100 : 4;
        String whole = LINE.repeat(rows);
        Mono<String> half = Mono.just(LINE.repeat(rows / 2));
        Flux<String> body = half.concatWith(random.nextInt(3) == 0 ? half.delayElement(moment) : half);
        UnaryOperator<Flux<String>> atOnce = UnaryOperator.identity();
        Mono<Result> result = switch (random.nextInt(10)) {
            case 0 -> send(id, at + "/item", null, "item " + id, atOnce);
            case 1 -> send(id, "/overloaded/call", null, "item " + id, atOnce);
            case 2 -> send(id, at + "/throws", null, null, atOnce);
            case 3 -> send(id, at + "/echo", body, whole, atOnce);
            case 4 -> send(id, at + "/echo-blocks", body, whole, atOnce);
            case 5 -> send(id, at + "/echo-rows", body, whole, atOnce);
            case 6 -> send(id, at + "/broken-rows", null, null, atOnce);
            case 7 -> send(id, at + "/rows?count=" + rows, null, whole, atOnce);
            case 8 -> send(id, at + "/rows?count=200", null, LINE.repeat(200), late -> late.delaySubscription(moment));
            default -> send(id, at + "/rows?count=1000000", null, null, endless -> endless.take(2));
        };
        return random.nextInt(6) == 0
                ? result.timeout(
                        Duration.ofMillis(random.nextInt(150)), Mono.just(new Result(id, at, Outcome.ABANDONED, "")))
                : result;
    }

    /** A GET if there is no body. {@code expected} is null where no whole answer can come. */
    private Mono<Result> send(
            int id, String path, Flux<String> body, String expected, UnaryOperator<Flux<String>> reader) {
        return client.headers(headers -> headers.set("Content-Type", "application/x-ndjson"))
                .request(body == null ? HttpMethod.GET : HttpMethod.POST)
                .uri(path + (path.contains("?") ? "&" : "?") + "id=" + id)
                .send((request, out) ->
                        body == null ? out : out.send(ByteBufFlux.fromString(body, StandardCharsets.UTF_8, UNTRACKED)))
                .response((response, content) -> reader.apply(content.asString())
                        .collect(StringBuilder::new, StringBuilder::append)
                        .map(text -> {
                            int status = response.status().code();
                            Outcome outcome =
                                    outcome(path, status, text.toString().equals(expected));
                            return new Result(id, path, outcome, status + " with " + text.length() + " characters");
                        }))
                .single()
                .timeout(App.DEADLINE.dividedBy(2))
                .onErrorResume(error -> Mono.just(new Result(
                        id,
                        path,
                        path.contains("broken") && !(error instanceof TimeoutException)
                                ? Outcome.FAILED
                                : Outcome.WRONG,
                        error.toString())));
    }

    private static Outcome outcome(String path, int status, boolean asExpected) {
        return switch (status) {
            case 200 -> asExpected ? Outcome.ANSWERED : path.endsWith("1000000") ? Outcome.ABANDONED : Outcome.WRONG;
            case 409 -> path.contains("throws") || path.contains("broken") ? Outcome.FAILED : Outcome.WRONG;
            case 503 -> path.startsWith("/overloaded") ? Outcome.REJECTED : Outcome.WRONG;
            default -> Outcome.WRONG;
        };
    }

    @Override
    public void close() {
        connections.disposeLater().block(App.DEADLINE);
    }
}
