package dev.offload.offloading.context;

import static dev.offload.support.Where.headers;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.Blocking;
import dev.offload.Offload;
import dev.offload.support.App;
import dev.offload.support.App.Feature;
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
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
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
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.util.context.Context;

class RequestContextTest {

    private static final String TRACE = "0af7651916cd43dd8448eb211c80319c";

    static App start(String propagation, Class<?> users) {
        return App.webFlux(Handlers.class, Tenants.class, users)
                .with(Feature.SECURITY, Feature.TRACING)
                .properties(
                        "offload.schedulers.default.max-concurrency=2",
                        "offload.context.mdc-keys=tenant",
                        "spring.reactor.context-propagation=" + propagation,
                        "logging.level.reactor.core.publisher.Operators=off",
                        "offload.watchdog.enabled=false")
                .start();
    }

    @AfterEach
    void undoGlobals() {
        ContextRegistry.getInstance().removeThreadLocalAccessor(Slf4jThreadLocalAccessor.KEY);
    }

    @ParameterizedTest
    @ValueSource(strings = {"limited", "auto"})
    void traceUserAndTheApplicationsKeysAreAllThere(String propagation) {
        try (App app = start(propagation, HeaderUsers.class)) {
            String[] headers =
                    headers("traceparent", "00-" + TRACE + "-b7ad6b7169203331-01", "User", "ann", "Tenant", "acme");

            for (String path : List.of("/plain", "/mono", "/call", "/after-call", "/nested", "/error-page")) {
                assertThat(app.get(path, headers).body()).as(path).isEqualTo("r-1 acme ann fr " + TRACE + " span");
            }
            assertThat(app.get("/calls-out", headers).body()).startsWith("00-" + TRACE + "-");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"limited", "auto"})
    void accessorForTheWholeMdcErasesNothing(String propagation) {
        ContextRegistry.getInstance().registerThreadLocalAccessor(new Slf4jThreadLocalAccessor());
        try (App app = start(propagation, HeaderUsers.class)) {
            assertThat(app.get(
                                    "/plain",
                                    headers("traceparent", "00-" + TRACE + "-b7ad6b7169203331-01", "Tenant", "acme"))
                            .body())
                    .isEqualTo("r-1 acme null fr " + TRACE + " span");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"limited", "auto"})
    void repositoryMayOffloadItsLookUpOfTheUser(String propagation) {
        try (App app = start(propagation, OffloadedUsers.class)) {
            assertThat(app.get("/plain", headers()).body()).startsWith("r-1 null ann fr");
            assertThat(app.get("/call", headers()).body()).startsWith("r-1 null ann fr");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"limited", "auto"})
    void sessionStoreMayOffloadItsOwnWork(String propagation) {
        try (App app = start(propagation, SessionUsers.class)) {
            assertThat(app.get("/plain", headers()).body()).startsWith("r-1 null null fr");
            assertThat(app.get("/session").statusCode()).isEqualTo(200);
        }
    }

    static String seen() {
        Authentication user = SecurityContextHolder.getContext().getAuthentication();
        return MDC.get("requestId") + " " + MDC.get("tenant") + " " + (user == null ? null : user.getName()) + " "
                + LocaleContextHolder.getLocale() + " " + MDC.get("traceId")
                + (MDC.get("spanId") == null ? "" : " span")
                + Optional.ofNullable(MDC.get("soiled")).orElse("");
    }

    @RestController
    static class Handlers {
        private final Queue<String> mismatches = new ConcurrentLinkedQueue<>();
        private final Offload offload;
        private final RestClient rest;

        Handlers(Offload offload, ObservationRegistry observations) {
            this.offload = offload;
            this.rest = RestClient.builder()
                    .requestFactory(new SimpleClientHttpRequestFactory())
                    .observationRegistry(observations)
                    .build();
        }

        Queue<String> mismatches() {
            return mismatches;
        }

        /** Checks here too, as a client that has left sees nothing. */
        private String check(ServerHttpRequest request) {
            String seen = seen();
            String expected = request.getHeaders().getFirst("Expected");
            if (expected != null && !expected.equals(seen)) {
                mismatches.add(seen + " instead of " + expected);
            }
            return seen;
        }

        @Blocking
        @GetMapping("/plain")
        String plain(ServerHttpRequest request) {
            String seen = check(request);
            MDC.put("soiled", " by another request");
            return seen;
        }

        @Blocking
        @GetMapping("/mono")
        Mono<String> mono(ServerHttpRequest request) {
            return Mono.fromCallable(() -> plain(request)).contextWrite(Context.of("any", "thing"));
        }

        @GetMapping("/call")
        Mono<String> call(ServerHttpRequest request) {
            return offload.call(() -> plain(request));
        }

        @GetMapping("/after-call")
        Mono<String> afterCall() {
            return offload.call(() -> "").map(result -> seen());
        }

        @Blocking
        @GetMapping("/nested")
        String nested(ServerHttpRequest request) {
            return CompletableFuture.supplyAsync(() -> call(request).block(), offload.executor())
                    .join();
        }

        @Blocking
        @GetMapping("/fails")
        String fails() {
            throw new ArithmeticException();
        }

        @ExceptionHandler(ArithmeticException.class)
        String failed(ServerHttpRequest request) {
            return plain(request);
        }

        @Blocking
        @GetMapping("/error-page")
        String errorPage(ServerHttpRequest request) {
            throw new UnsupportedOperationException(check(request));
        }

        @Blocking
        @GetMapping("/calls-out")
        String callsOut(ServerHttpRequest request) {
            return rest.get()
                    .uri("http://127.0.0.1:{port}/echo", request.getURI().getPort())
                    .retrieve()
                    .body(String.class);
        }

        @GetMapping("/echo")
        String echo(@RequestHeader String traceparent) {
            return traceparent;
        }

        @GetMapping("/session")
        String session(WebSession session) {
            return "loaded";
        }
    }

    static class Tenants {
        @Bean
        WebFilter tenant() {
            return (exchange, chain) -> {
                String tenant = exchange.getRequest().getHeaders().getFirst("Tenant");
                return chain.filter(exchange)
                        .contextWrite(context -> tenant == null ? context : context.put("tenant", tenant));
            };
        }

        /** It runs outside the filters, so the server's share of the context is all that it can have. */
        @Bean
        @Order(-2)
        WebExceptionHandler errorPage(Offload offload) {
            return (exchange, error) -> !(error instanceof UnsupportedOperationException)
                    ? Mono.error(error)
                    : exchange.getResponse()
                            .writeWith(Mono.delay(Duration.ofMillis(1))
                                    .then(offload.call(() -> error.getMessage().replace("r-1", MDC.get("requestId"))))
                                    .map(text -> exchange.getResponse()
                                            .bufferFactory()
                                            .wrap(text.getBytes(StandardCharsets.UTF_8))));
        }
    }

    static class HeaderUsers {
        @Bean
        SecurityWebFilterChain security(ServerHttpSecurity http) {
            return http.csrf(ServerHttpSecurity.CsrfSpec::disable)
                    .requestCache(ServerHttpSecurity.RequestCacheSpec::disable)
                    .securityContextRepository(new ServerSecurityContextRepository() {
                        @Override
                        public Mono<Void> save(ServerWebExchange exchange, SecurityContext context) {
                            return Mono.empty();
                        }

                        @Override
                        public Mono<SecurityContext> load(ServerWebExchange exchange) {
                            return Mono.justOrEmpty(
                                            exchange.getRequest().getHeaders().getFirst("User"))
                                    .publishOn(Schedulers.parallel())
                                    .map(name ->
                                            new SecurityContextImpl(new TestingAuthenticationToken(name, "", "USER")));
                        }
                    })
                    .build();
        }
    }

    static class OffloadedUsers {
        @Bean
        SecurityWebFilterChain security(ServerHttpSecurity http, Offload offload) {
            return http.requestCache(ServerHttpSecurity.RequestCacheSpec::disable)
                    .authorizeExchange(all -> all.pathMatchers("/plain")
                            .authenticated()
                            .anyExchange()
                            .permitAll())
                    .securityContextRepository(new WebSessionServerSecurityContextRepository() {
                        @Override
                        public Mono<SecurityContext> load(ServerWebExchange exchange) {
                            return offload.<SecurityContext>call(() ->
                                            new SecurityContextImpl(new TestingAuthenticationToken("ann", "", "USER")))
                                    .cache();
                        }
                    })
                    .build();
        }
    }

    static class SessionUsers {
        @Bean
        SecurityWebFilterChain security(ServerHttpSecurity http) {
            return http.requestCache(ServerHttpSecurity.RequestCacheSpec::disable)
                    .build();
        }

        @Bean
        WebSessionManager webSessionManager(Offload offload) {
            DefaultWebSessionManager sessions = new DefaultWebSessionManager();
            sessions.setSessionStore(new InMemoryWebSessionStore() {
                @Override
                public Mono<WebSession> createWebSession() {
                    return offload.run(() -> {}).then(super.createWebSession());
                }
            });
            return sessions;
        }
    }
}
