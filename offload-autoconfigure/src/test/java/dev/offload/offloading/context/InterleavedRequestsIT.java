package dev.offload.offloading.context;

import static dev.offload.support.Where.headers;
import static org.assertj.core.api.Assertions.assertThat;
import dev.offload.Blocking;
import dev.offload.Offload;
import dev.offload.support.App;
import dev.offload.support.App.Feature;
import dev.offload.support.Meters;
import io.micrometer.context.ContextRegistry;
import io.micrometer.context.integration.Slf4jThreadLocalAccessor;
import io.micrometer.observation.ObservationRegistry;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.MDC;
import org.springframework.context.annotation.Bean;
import org.springframework.context.i18n.LocaleContextHolder;
import org.springframework.core.annotation.Order;
import org.springframework.http.client.SimpleClientHttpRequestFactory;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.security.authentication.TestingAuthenticationToken;
import org.springframework.security.config.web.server.ServerHttpSecurity;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.context.SecurityContext;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.security.core.context.SecurityContextImpl;
import org.springframework.security.web.server.SecurityWebFilterChain;
import org.springframework.security.web.server.context.ServerSecurityContextRepository;
import org.springframework.security.web.server.context.WebSessionServerSecurityContextRepository;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.client.RestClient;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebExceptionHandler;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebSession;
import org.springframework.web.server.session.DefaultWebSessionManager;
import org.springframework.web.server.session.InMemoryWebSessionStore;
import org.springframework.web.server.session.WebSessionManager;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.netty.http.client.HttpClient;
import reactor.netty.resources.ConnectionProvider;
import reactor.util.context.Context;
import dev.offload.offloading.context.RequestContextTest.Handlers;
import dev.offload.offloading.context.RequestContextTest.HeaderUsers;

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
