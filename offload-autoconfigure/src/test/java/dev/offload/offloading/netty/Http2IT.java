package dev.offload.offloading.netty;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.Blocking;
import dev.offload.support.App;
import dev.offload.support.Gate;
import dev.offload.support.Meters;
import io.netty.channel.Channel;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.assertj.core.api.InstanceOfAssertFactories;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.core.io.buffer.DataBufferUtils;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.netty.ByteBufFlux;
import reactor.netty.http.HttpProtocol;
import reactor.netty.http.client.Http2AllocationStrategy;
import reactor.netty.http.client.HttpClient;
import reactor.netty.resources.ConnectionProvider;

class Http2IT {
    private static final int THREADS = 9;
    private static final Set<Integer> CLIENT_PORTS = ConcurrentHashMap.newKeySet();

    private static App app;
    private static volatile Gate gate;

    @BeforeAll
    static void start() {
        app = App.webFlux(Handlers.class)
                .properties("server.http2.enabled=true", "offload.schedulers.default.max-concurrency=" + THREADS)
                .start();
    }

    @AfterAll
    static void stop() {
        app.close();
    }

    @ParameterizedTest
    @CsvSource({"20, 100000", "20, 2000000", "100, 100000"})
    void queuedBodiesDoNotStarveTheHandlersThatWaitForTheirsOnTheSameConnection(int posts, int bytes) {
        CLIENT_PORTS.clear();
        ConnectionProvider one = ConnectionProvider.builder("one")
                .allocationStrategy(
                        Http2AllocationStrategy.builder().maxConnections(1).build())
                .pendingAcquireMaxCount(posts)
                .build();
        gate = new Gate();
        try (Gate held = gate) {
            HttpClient.RequestSender post =
                    client(HttpClient.create(one)).post().uri("/blocks");
            CompletableFuture<List<String>> answers = Flux.range(0, posts)
                    .flatMap(n -> post.send(ByteBufFlux.fromInbound(Mono.just(new byte[bytes])))
                            .responseSingle((response, body) -> body.asString()))
                    .collectList()
                    .toFuture();
            held.awaitArrivals(THREADS);
            Meters.await(app, posts - THREADS, "offload.scheduler.queued");
            held.open();

            assertThat(answers)
                    .succeedsWithin(App.DEADLINE)
                    .asInstanceOf(InstanceOfAssertFactories.LIST)
                    .hasSize(posts)
                    .containsOnly(String.valueOf(bytes));
            assertThat(CLIENT_PORTS).hasSize(1);
        } finally {
            one.disposeLater().block(App.DEADLINE);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void queuedPostLeavesTheQueueWhenItsClientResetsItOrDisconnects(boolean disconnects) {
        ConnectionProvider connections = ConnectionProvider.create("leaves");
        CompletableFuture<Channel> socket = new CompletableFuture<>();
        gate = new Gate();
        try (Gate held = gate) {
            for (int i = 0; i < THREADS; i++) {
                var _ = app.getAsync("/holds");
            }
            held.awaitArrivals(THREADS);
            Disposable post = client(HttpClient.create(connections))
                    .doOnRequest((request, stream) ->
                            socket.complete(stream.channel().parent()))
                    .post()
                    .uri("/blocks")
                    .send(ByteBufFlux.fromInbound(Mono.just(new byte[50_000])))
                    .response()
                    .onErrorComplete()
                    .subscribe();
            Meters.await(app, 1, "offload.scheduler.queued");
            double before = Meters.read(app, "offload.task.cancellations", "state", "queued");

            if (disconnects) {
                // From the pipeline's head, as the codec would wait for its streams.
                var _ = socket.join().pipeline().firstContext().close();
            } else {
                post.dispose();
            }

            Meters.await(app, before + 1, "offload.task.cancellations", "state", "queued");
        } finally {
            connections.disposeLater().block(App.DEADLINE);
        }
        Meters.awaitIdle(app);
    }

    @Test
    void streamThatIsLargerThanTheWindowArrivesWhole() {
        Mono<Integer> bytes = client(HttpClient.newConnection())
                .get()
                .uri("/rows")
                .responseContent()
                .reduce(0, (sum, buffer) -> sum + buffer.readableBytes());

        assertThat(bytes.block(App.DEADLINE)).isEqualTo(10_000_000);
    }

    private static HttpClient client(HttpClient base) {
        return base.protocol(HttpProtocol.H2C).host("127.0.0.1").port(app.port());
    }

    @Blocking
    @RestController
    static class Handlers {
        @PostMapping("/blocks")
        String blocks(ServerHttpRequest request) {
            CLIENT_PORTS.add(request.getRemoteAddress().getPort());
            gate.pass();
            DataBuffer body = DataBufferUtils.join(request.getBody()).block(App.DEADLINE);
            int length = body.readableByteCount();
            DataBufferUtils.release(body);
            return String.valueOf(length);
        }

        @GetMapping("/holds")
        String holds() {
            return gate.pass();
        }

        @GetMapping("/rows")
        Flux<String> rows() {
            return Flux.just("x".repeat(100)).repeat(99_999);
        }
    }
}
