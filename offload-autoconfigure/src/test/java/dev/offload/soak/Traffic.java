package dev.offload.soak;

import dev.offload.support.App;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.netty.channel.ChannelOption;
import io.netty.handler.codec.http.HttpMethod;
import java.time.Duration;
import java.util.SplittableRandom;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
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

    /** A GET if it has no body. {@code expected} is null where no whole answer can come. */
    private record Request(String path, Flux<String> body, String expected, UnaryOperator<Flux<String>> reader) {
        Request(String path, Flux<String> body, String expected) {
            this(path, body, expected, UnaryOperator.identity());
        }
    }

    private static final String ENDLESS = "/rows?count=" + Integer.MAX_VALUE;
    private static final String LINE = "{\"text\":\"" + Handlers.ROW.text() + "\"}\n";

    private final ConnectionProvider connections;
    private final HttpClient client;

    /** A cancellation that races with the answer can close a pooled HTTP/1 connection under its next request. */
    private final HttpClient leavingClient;

    Traffic(App app, HttpProtocol protocol) {
        // Netty closes an HTTP/2 connection on which more than 200 streams are reset, so the streams are spread.
        connections = ConnectionProvider.builder("soak")
                .allocationStrategy(Http2AllocationStrategy.builder()
                        .maxConnections(1_000)
                        .maxConcurrentStreams(20)
                        .build())
                .pendingAcquireMaxCount(-1)
                .build();
        client = configure(HttpClient.create(connections), app, protocol);
        leavingClient = protocol == HttpProtocol.H2C ? client : configure(HttpClient.newConnection(), app, protocol);
    }

    private static HttpClient configure(HttpClient base, App app, HttpProtocol protocol) {
        return base.protocol(protocol)
                .host("127.0.0.1")
                .port(app.port())
                .disableRetry(true)
                // Without leak detection, so that each leak found is the server's.
                .option(ChannelOption.ALLOCATOR, new UnpooledByteBufAllocator(false, true))
                .option(ChannelOption.SO_RCVBUF, 32 * 1024)
                .headers(headers ->
                        headers.set("Accept", "application/x-ndjson").set("Content-Type", "application/x-ndjson"));
    }

    Mono<Result> hung(int id) {
        return send(client, id, new Request("/healthy/hangs", Flux.just(LINE.repeat(10)), null));
    }

    Mono<Result> any(int id) {
        SplittableRandom random = new SplittableRandom(id);
        Request request = choose(id, random);
        boolean givesUp = random.nextInt(6) == 0;
        Mono<Result> result = send(givesUp || request.path.endsWith(ENDLESS) ? leavingClient : client, id, request);
        return givesUp
                ? result.timeout(moment(random), Mono.just(new Result(id, request.path, Outcome.ABANDONED, "")))
                : result;
    }

    private static Request choose(int id, SplittableRandom random) {
        String at = random.nextBoolean() ? "/healthy" : "/overloaded";
        Duration delay = moment(random);
        int rows = random.nextInt(4) == 0 ? 100 : 4;
        String whole = LINE.repeat(rows);
        Mono<String> half = Mono.just(LINE.repeat(rows / 2));
        Flux<String> body = half.concatWith(random.nextInt(3) == 0 ? half.delayElement(delay) : half);
        return switch (random.nextInt(10)) {
            case 0 -> new Request(at + "/item", null, "item " + id);
            case 1 -> new Request("/overloaded/call", null, "item " + id);
            case 2 -> new Request(at + "/throws", null, null);
            case 3 -> new Request(at + "/echo", body, whole);
            case 4 -> new Request(at + "/echo-blocks", body, whole);
            case 5 -> new Request(at + "/echo-rows", body, whole);
            case 6 -> new Request(at + "/broken-rows", null, null);
            case 7 -> new Request(at + "/rows?count=" + rows, null, whole);
            case 8 ->
                new Request(at + "/rows?count=200", null, LINE.repeat(200), text -> text.delaySubscription(delay));
            default -> new Request(at + ENDLESS, null, null, text -> text.take(2));
        };
    }

    private static Duration moment(SplittableRandom random) {
        return Duration.ofMillis(random.nextInt(150));
    }

    private static Mono<Result> send(HttpClient client, int id, Request request) {
        String path = request.path;
        return client.request(request.body == null ? HttpMethod.GET : HttpMethod.POST)
                .uri(path + (path.contains("?") ? "&" : "?") + "id=" + id)
                .send((head, out) -> request.body == null ? out : out.sendString(request.body))
                .response((response, content) -> request.reader
                        .apply(content.asString())
                        .collect(Collectors.joining())
                        .map(text -> {
                            int status = response.status().code();
                            Outcome outcome = outcome(path, status, text.equals(request.expected));
                            return new Result(id, path, outcome, status + " with " + text.length() + " characters");
                        }))
                .single()
                .onErrorResume(error -> Mono.just(new Result(
                        id, path, path.contains("broken") ? Outcome.FAILED : Outcome.WRONG, error.toString())))
                .timeout(App.DEADLINE, Mono.just(new Result(id, path, Outcome.WRONG, "no answer")));
    }

    private static Outcome outcome(String path, int status, boolean asExpected) {
        return switch (status) {
            case 200 -> asExpected ? Outcome.ANSWERED : path.endsWith(ENDLESS) ? Outcome.ABANDONED : Outcome.WRONG;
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
