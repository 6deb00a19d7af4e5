package dev.offload.offloading.context;

import static dev.offload.support.App.DEADLINE;
import static dev.offload.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.Blocking;
import dev.offload.Offload;
import dev.offload.support.App;
import dev.offload.support.App.Feature;
import dev.offload.support.Gate;
import dev.offload.support.Meters;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.aspectj.lang.ProceedingJoinPoint;
import org.aspectj.lang.annotation.Around;
import org.aspectj.lang.annotation.Aspect;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.MDC;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.cache.caffeine.CaffeineCacheManager;
import org.springframework.context.annotation.Bean;
import org.springframework.context.i18n.LocaleContextHolder;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.security.access.AccessDeniedException;
import org.springframework.security.access.prepost.PreAuthorize;
import org.springframework.security.authentication.TestingAuthenticationToken;
import org.springframework.security.config.annotation.method.configuration.EnableMethodSecurity;
import org.springframework.security.config.web.server.ServerHttpSecurity;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.AuthenticationException;
import org.springframework.security.core.context.ReactiveSecurityContextHolder;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.security.oauth2.core.OAuth2AccessToken;
import org.springframework.security.oauth2.server.resource.web.reactive.function.client.ServerBearerExchangeFilterFunction;
import org.springframework.security.web.server.SecurityWebFilterChain;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.reactive.function.client.WebClient;
import org.springframework.web.server.WebFilter;
import reactor.core.publisher.Hooks;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Operators;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Schedulers;
import reactor.util.context.Context;

/** Requests of different users that meet in a sink, a cache, a future or a lock, with the default settings. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class SharedWorkTest {
    private static final String NOBODY = "null null " + Locale.getDefault() + " null";
    private static volatile Scene scene;

    private App app;

    @BeforeAll
    void start() {
        app = App.webFlux(Handlers.class, Service.class, Locking.class, Config.class)
                .with(Feature.SECURITY)
                .properties("offload.context.mdc-keys=tenant")
                .start();
    }

    @BeforeEach
    void newScene() {
        scene = new Scene();
    }

    @AfterAll
    void stop() {
        app.close();
    }

    private CompletableFuture<String> get(String path, String user) {
        String locale = user.equals("admin") ? "fr" : "de";
        return app.getAsync(path, "User", user, "X-Request-Id", "r-" + user, "Accept-Language", locale)
                .thenApply(HttpResponse::body);
    }

    private static String request(String user) {
        return "r-" + user + " t-" + user + (user.equals("admin") ? " fr " : " de ");
    }

    private static String offloaded(String user) {
        return request(user) + user;
    }

    private static String seen() {
        Authentication user = SecurityContextHolder.getContext().getAuthentication();
        return MDC.get("requestId") + " " + MDC.get("tenant") + " " + LocaleContextHolder.getLocale() + " "
                + (user == null ? null : user.getName());
    }

    @Test
    void streamThatAnAdminEmitsIntoDoesNotGetTheAdminsRights() {
        CompletableFuture<String> stream = get("/events", "guest");
        eventually(() -> assertThat(scene.events.currentSubscriberCount()).isOne());

        assertThat(get("/emit", "admin").join()).isEqualTo("secret " + offloaded("admin"));

        assertThat(stream.join()).isEqualTo("denied " + request("guest") + "null");
    }

    @ParameterizedTest
    @ValueSource(strings = {"caffeine", "future", "cache", "lifted-cache", "delay-cache", "share"})
    void secondUserOfASharedResultGoesOnAsItself(String way) {
        if (way.equals("lifted-cache")) {
            Hooks.onEachOperator("test", Operators.lift((source, subscriber) -> subscriber));
        }
        try {
            CompletableFuture<String> first = get("/shared/" + way, "admin");
            scene.gate.awaitArrivals(1);
            CompletableFuture<String> second = get("/shared/" + way, "guest");
            eventually(() -> assertThat(scene.subscribers).hasValue(2));
            Meters.await(app, 1, "offload.scheduler.active");
            scene.gate.open();

            assertThat(first.join()).matches(request("admin") + "(admin|null), " + offloaded("admin"));
            assertThat(second.join()).matches(request("guest") + "(guest|null), " + offloaded("guest"));
        } finally {
            Hooks.resetOnEachOperator("test");
        }
    }

    @Test
    void backgroundJobsThatManyUsersFeedRunAsNobody() {
        Offload offload = app.bean(Offload.class);
        CompletableFuture<List<String>> jobs = scene.events
                .asFlux()
                .concatMap(job -> offload.call(SharedWorkTest::seen))
                .take(30)
                .collectList()
                .toFuture();

        IntStream.range(0, 30)
                .forEach(i -> get("/emit", i == 0 ? "admin" : "user" + i).join());

        assertThat(jobs.join()).containsOnly(NOBODY);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void callThatAnotherCallsReleaseOfALockLetsProceedHasItsOwnContext(boolean handedOver) {
        scene.handOver = handedOver;
        CompletableFuture<String> first = get("/locked", "admin");
        scene.gate.awaitArrivals(1);
        CompletableFuture<String> second = get("/locked", "guest");
        eventually(() -> assertThat(scene.released.currentSubscriberCount() + scene.queue.size())
                .isOne());
        scene.gate.open();

        assertThat(first.join()).isEqualTo(offloaded("admin"));
        assertThat(second.join()).isEqualTo(offloaded("guest"));
    }

    @Test
    void blockHandsOnTheBearerTokenAndTheOriginalValueOfAKey() {
        assertThat(get("/relay", "ann").join()).isEqualTo("Bearer token-of-ann");
        assertThat(get("/original", "ann").join()).isEqualTo("Tenant");
    }

    @ParameterizedTest
    @ValueSource(strings = {"/unannotated", "/after-client"})
    void codeOnALoopHasTheRequestButNotItsUser(String path) {
        assertThat(get(path, "ann").join()).isEqualTo(request("ann") + "null");
    }

    @Test
    void futureThatIsCalledOnALoopHasTheRequest() {
        assertThat(get("/future", "ann").join()).isEqualTo(offloaded("ann"));
    }

    @Test
    void operatorAfterACallNeverHasAUserThatItsChainReplaced() {
        assertThat(get("/demoted", "admin").join()).isEqualTo(request("admin") + "null");
    }

    record Tenant(String name) {
        @Override
        public String toString() {
            return name;
        }
    }

    static final class Scene {
        final Gate gate = new Gate();
        final Sinks.Many<String> events = Sinks.many().multicast().onBackpressureBuffer();
        final Sinks.Empty<Void> released = Sinks.empty();
        final Queue<Runnable> queue = new ConcurrentLinkedQueue<>();
        volatile boolean handOver;
        final AtomicBoolean locked = new AtomicBoolean();
        final AtomicInteger subscribers = new AtomicInteger();
        final Map<String, Mono<String>> shared = new ConcurrentHashMap<>();
    }

    static class Service {
        @PreAuthorize("hasRole('admin')")
        public String secret() {
            return "secret";
        }

        @Blocking
        @Cacheable(value = "slow", key = "1", sync = true)
        public Mono<String> cached(Mono<String> load) {
            return load;
        }

        @Blocking
        public CompletableFuture<String> future() {
            return CompletableFuture.completedFuture(seen());
        }

        @Blocking
        public Mono<String> locked() {
            scene.gate.pass();
            return Mono.just(seen());
        }
    }

    @Aspect
    static class Locking {
        @Around("execution(* *..Service.locked())")
        Object lock(ProceedingJoinPoint call) {
            Supplier<Mono<?>> proceed = () -> {
                try {
                    return (Mono<?>) call.proceed();
                } catch (Throwable error) {
                    return Mono.error(error);
                }
            };
            if (!scene.locked.getAndSet(true)) {
                return proceed.get().doOnSuccess(result -> {
                    scene.released.tryEmitEmpty();
                    scene.queue.forEach(Runnable::run);
                });
            }
            // The one who releases the lock runs the next call, and waits for it.
            return scene.handOver
                    ? Mono.create(sink ->
                            scene.queue.add(() -> sink.success(proceed.get().block(DEADLINE))))
                    : scene.released.asMono().then(Mono.defer(proceed::get));
        }
    }

    @RestController
    static class Handlers {
        private final Offload offload;
        private final Service service;
        private final WebClient client = WebClient.builder()
                .filter(new ServerBearerExchangeFilterFunction())
                .build();

        Handlers(Offload offload, Service service) {
            this.offload = offload;
            this.service = service;
        }

        private String trySecret() {
            try {
                return service.secret() + " " + seen();
            } catch (AccessDeniedException | AuthenticationException denied) {
                return "denied " + seen();
            }
        }

        private Mono<String> echo(ServerHttpRequest request) {
            return client.get()
                    .uri("http://127.0.0.1:{port}/echo", request.getURI().getPort())
                    .retrieve()
                    .bodyToMono(String.class);
        }

        @GetMapping("/events")
        Mono<String> events() {
            return scene.events.asFlux().map(event -> trySecret()).next();
        }

        @Blocking
        @GetMapping("/emit")
        String emit() {
            scene.events.tryEmitNext("event").orThrow();
            return trySecret();
        }

        @GetMapping("/shared/{way}")
        Mono<String> shared(@PathVariable String way) {
            return scene.shared
                    .computeIfAbsent(way, this::share)
                    .doOnRequest(amount -> Schedulers.parallel().schedule(scene.subscribers::incrementAndGet))
                    .map(value -> seen())
                    .flatMap(inMap -> offload.call(() -> inMap + ", " + seen()));
        }

        private Mono<String> share(String way) {
            Mono<String> call = offload.call(scene.gate::pass);
            return switch (way) {
                case "caffeine" -> service.cached(call);
                case "future" -> Mono.fromFuture(call.toFuture(), true);
                case "delay-cache" -> call.delayElement(Duration.ofMillis(1)).cache();
                case "share" ->
                    call.delayElement(Duration.ofMillis(1)).flux().share().next();
                default -> call.cache();
            };
        }

        @GetMapping("/locked")
        Mono<String> locked() {
            return service.locked();
        }

        @GetMapping("/echo")
        String authorization(@RequestHeader(defaultValue = "none") String authorization) {
            return authorization;
        }

        @Blocking
        @GetMapping("/relay")
        String relay(ServerHttpRequest request) {
            return echo(request).block(DEADLINE);
        }

        @Blocking
        @GetMapping("/original")
        String original() {
            return Mono.deferContextual(context -> Mono.just(context.<Object>get("tenant")))
                    .block(DEADLINE)
                    .getClass()
                    .getSimpleName();
        }

        @GetMapping("/unannotated")
        String unannotated() {
            return seen();
        }

        @GetMapping("/after-client")
        Mono<String> afterClient(ServerHttpRequest request) {
            return offload.run(() -> {}).then(echo(request)).map(body -> seen());
        }

        @GetMapping("/future")
        CompletableFuture<String> future() {
            return service.future();
        }

        @GetMapping("/demoted")
        Mono<String> demoted() {
            Mono<String> demoted = offload.call(() -> "")
                    .map(result -> seen())
                    .contextWrite(ReactiveSecurityContextHolder.clearContext());
            return offload.run(() -> {}).then(demoted);
        }
    }

    @EnableCaching
    @EnableMethodSecurity
    static class Config {
        @Bean
        CacheManager caches() {
            CaffeineCacheManager caches = new CaffeineCacheManager();
            caches.setAsyncCacheMode(true);
            return caches;
        }

        @Bean
        SecurityWebFilterChain security(ServerHttpSecurity http) {
            return http.requestCache(ServerHttpSecurity.RequestCacheSpec::disable)
                    .build();
        }

        @Bean
        WebFilter signIn() {
            return (exchange, chain) -> {
                String name = exchange.getRequest().getHeaders().getFirst("User");
                if (name == null) {
                    return chain.filter(exchange);
                }
                OAuth2AccessToken token =
                        new OAuth2AccessToken(OAuth2AccessToken.TokenType.BEARER, "token-of-" + name, null, null);
                Authentication user = new TestingAuthenticationToken(name, token, "ROLE_" + name);
                return chain.filter(exchange)
                        .contextWrite(ReactiveSecurityContextHolder.withAuthentication(user))
                        .contextWrite(Context.of("tenant", new Tenant("t-" + name)));
            };
        }
    }
}
