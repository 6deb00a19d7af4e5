package dev.offload.offloading.context;

import static dev.offload.support.Where.headers;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.offloading.context.RequestContextTest.Handlers;
import dev.offload.offloading.context.RequestContextTest.HeaderUsers;
import dev.offload.support.App;
import dev.offload.support.Meters;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.netty.http.client.HttpClient;
import reactor.netty.resources.ConnectionProvider;

class InterleavedRequestsIT {
    private static final List<String> LOCALES = List.of("fr", "de", "ja", "es", "it");

    @ParameterizedTest
    @CsvSource({"limited,10000", "auto,30000"})
    void interleavedRequestsSeeNoForeignOrMissingValue(String propagation, int requests) {
        List<String> paths = List.of("/plain", "/mono", "/call", "/nested", "/fails");
        ConnectionProvider connections = ConnectionProvider.create("test", 32);
        try (App app = RequestContextTest.start(propagation, HeaderUsers.class)) {
            HttpClient client = HttpClient.create(connections)
                    .host("127.0.0.1")
                    .port(app.port())
                    .disableRetry(true);
            Queue<String> mismatches = app.bean(Handlers.class).mismatches();
            AtomicInteger answered = new AtomicInteger();

            Flux.range(0, requests)
                    .flatMap(
                            n -> {
                                boolean anonymous = n % 3 == 0;
                                String trace = "a%015xb%015x".formatted(n, n);
                                String locale = LOCALES.get(n / 7 % LOCALES.size());
                                String expected = "r" + n + " " + (anonymous ? "null null" : "t" + n + " u" + n) + " "
                                        + locale + " " + trace + " span";
                                CompletableFuture<Boolean> sent = new CompletableFuture<>();
                                Mono<String> response = client.headers(headers -> {
                                            headers.add("X-Request-Id", "r" + n)
                                                    .add("Accept-Language", locale)
                                                    .add("Expected", expected)
                                                    .add("traceparent", "00-" + trace + "-b7ad6b7169203331-00");
                                            if (!anonymous) {
                                                headers.add("User", "u" + n).add("Tenant", "t" + n);
                                            }
                                        })
                                        .doAfterRequest((request, connection) -> sent.complete(true))
                                        .get()
                                        .uri(paths.get(n % paths.size()))
                                        .responseContent()
                                        .aggregate()
                                        .asString();
                                return n % 53 == 0
                                        ? response.takeUntilOther(Mono.fromFuture(sent))
                                        : response.doOnNext(body -> {
                                            assertThat(body).isEqualTo(expected);
                                            answered.incrementAndGet();
                                        });
                            },
                            32)
                    .timeout(App.DEADLINE)
                    .blockLast();

            assertThat(answered).hasValue(requests - (requests + 52) / 53);
            assertThat(mismatches).isEmpty();
            assertThat(Meters.read(app, "offload.task.cancellations")).isPositive();
            Meters.awaitIdle(app);
        } finally {
            connections.dispose();
        }
    }
}
