package dev.offload.offloading.webflux;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.Blocking;
import dev.offload.support.App;
import dev.offload.support.App.Feature;
import dev.offload.support.Meters;
import jakarta.validation.constraints.Min;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.aspectj.lang.ProceedingJoinPoint;
import org.aspectj.lang.annotation.Around;
import org.aspectj.lang.annotation.Aspect;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.reactivestreams.Publisher;
import org.springframework.aop.framework.AopContext;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.cache.concurrent.ConcurrentMapCacheManager;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.EnableAspectJAutoProxy;
import org.springframework.core.annotation.Order;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.core.io.Resource;
import org.springframework.http.HttpStatus;
import org.springframework.http.ProblemDetail;
import org.springframework.http.ResponseEntity;
import org.springframework.http.codec.ServerSentEvent;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.util.retry.Retry;

/**
 * Serves one table of handlers twice, with and without the annotation, and compares the responses and the order of
 * events. Only the thread may differ.
 */
class DifferentialTest extends ServerTest {
    private static final List<String> EVENTS = new CopyOnWriteArrayList<>();
    private static final Set<String> BODY_THREADS = ConcurrentHashMap.newKeySet();

    @Override
    App.Builder application() {
        return App.webFlux(Plain.class, Annotated.class, Outer.class, Inner.class, Config.class)
                .with(Feature.JDBC);
    }

    static Stream<Arguments> requests() {
        return Arrays.stream(Shapes.class.getDeclaredMethods())
                .map(method -> method.getAnnotation(RequestMapping.class))
                .filter(Objects::nonNull)
                .map(mapping -> mapping.value()[0])
                .sorted()
                .flatMap(path -> Stream.of("*/*", "application/x-ndjson", "text/event-stream")
                        .flatMap(accept -> Stream.of("none", "defer", "retry", "fallback")
                                .map(advice -> Arguments.of(path, accept, advice))));
    }

    @ParameterizedTest
    @MethodSource("requests")
    void annotationChangesOnlyTheThread(String path, String accept, String advice) {
        Inner.mode = advice;
        Outcome plain = send("/plain" + path, accept);
        Outcome annotated = send("/annotated" + path, accept);

        assertThat(annotated).isEqualTo(plain);
        assertThat(BODY_THREADS).allMatch(name -> name.startsWith("offload-default-"));
    }

    private record Outcome(int status, Map<String, List<String>> headers, String body, List<String> events) {}

    private Outcome send(String path, String accept) {
        Meters.awaitIdle(app);
        EVENTS.clear();
        BODY_THREADS.clear();
        HttpResponse<String> response =
                app.send(app.request(path + "?n=0", "Accept", accept, "Content-Type", "application/json")
                        .POST(java.net.http.HttpRequest.BodyPublishers.ofString("{\"id\":1}")));
        Meters.awaitIdle(app);
        Map<String, List<String>> headers = new TreeMap<>(response.headers().map());
        String body = response.body();
        // Boot's error page has the time, the path and the request's id.
        if (body.contains("timestamp") || body.contains("Whitelabel")) {
            body = "error page";
            headers.remove("content-length");
        }
        return new Outcome(response.statusCode(), headers, body, List.copyOf(EVENTS));
    }

    record Item(int id) {}

    private static Item body() {
        EVENTS.add("body");
        BODY_THREADS.add(Thread.currentThread().getName());
        return new Item(1);
    }

    private static Mono<Item> lazy() {
        Item item = body();
        return Mono.fromSupplier(() -> {
            EVENTS.add("subscription");
            return item;
        });
    }

    private static <T> ResponseEntity<T> created(T body) {
        return ResponseEntity.created(URI.create("/items/1")).eTag("\"v1\"").body(body);
    }

    @SuppressWarnings("unused")
    abstract static class Shapes {
        @RequestMapping("/value")
        public Item value() {
            return body();
        }

        @RequestMapping("/null")
        public Item nothing() {
            body();
            return null;
        }

        @RequestMapping("/void")
        @ResponseStatus(HttpStatus.ACCEPTED)
        public void accepted() {
            body();
        }

        @RequestMapping("/list")
        public List<Item> list() {
            return List.of(body(), new Item(2));
        }

        @RequestMapping("/optional")
        public Optional<Item> optional() {
            return Optional.of(body());
        }

        @RequestMapping("/entity")
        public ResponseEntity<Item> entity() {
            return created(body());
        }

        @RequestMapping("/problem")
        public ProblemDetail problem() {
            body();
            ProblemDetail problem = ProblemDetail.forStatus(409);
            problem.setInstance(URI.create("/items"));
            return problem;
        }

        @RequestMapping("/resource")
        public Resource resource() {
            return new ByteArrayResource(body().toString().getBytes(StandardCharsets.UTF_8));
        }

        @RequestMapping("/mono")
        public Mono<Item> mono() {
            return lazy();
        }

        @RequestMapping("/mono-empty")
        public Mono<Item> empty() {
            return lazy().ignoreElement();
        }

        @RequestMapping("/mono-null")
        public Mono<Item> nullMono() {
            body();
            return null;
        }

        @RequestMapping("/mono-void")
        public Mono<Void> monoVoid() {
            return lazy().then();
        }

        @RequestMapping("/mono-late")
        public Mono<Item> late() {
            return lazy().delayElement(Duration.ofMillis(1));
        }

        @RequestMapping("/mono-entity")
        public Mono<ResponseEntity<Item>> monoEntity() {
            return lazy().map(DifferentialTest::created);
        }

        @RequestMapping("/entity-mono")
        public ResponseEntity<Mono<Item>> entityMono() {
            return created(lazy());
        }

        @RequestMapping("/flux")
        public Flux<Item> flux() {
            return lazy().repeat(2);
        }

        @RequestMapping("/flux-empty")
        public Flux<Item> emptyFlux() {
            return lazy().ignoreElement().flux();
        }

        @RequestMapping("/entity-flux")
        public ResponseEntity<Flux<Item>> entityFlux() {
            return created(lazy().repeat(1));
        }

        @RequestMapping("/events")
        public Flux<ServerSentEvent<Item>> events() {
            return lazy().repeat(1)
                    .map(item -> ServerSentEvent.builder(item).id("7").build());
        }

        @RequestMapping("/publisher-mono")
        public Publisher<Item> publisherOfOne() {
            return lazy();
        }

        @RequestMapping("/publisher-entity")
        public Publisher<ResponseEntity<Item>> publisherOfEntity() {
            return lazy().map(DifferentialTest::created);
        }

        @RequestMapping("/publisher-flux")
        public Publisher<Item> publisherOfMany() {
            return lazy().flux();
        }

        @RequestMapping("/object-mono")
        public Object object() {
            return lazy();
        }

        @RequestMapping("/future")
        public CompletableFuture<Item> future() {
            return CompletableFuture.completedFuture(body());
        }

        @RequestMapping("/stage-entity")
        public CompletionStage<ResponseEntity<Item>> stage() {
            return CompletableFuture.completedStage(created(body()));
        }

        @RequestMapping("/echo")
        public Item echo(@RequestBody Item item) {
            return new Item(item.id() + body().id());
        }

        @RequestMapping("/echo-mono")
        public Mono<Item> echoLater(@RequestBody Mono<Item> item) {
            return lazy().flatMap(own -> item.map(sent -> new Item(own.id() + sent.id())));
        }

        @RequestMapping("/invalid")
        public Item invalid(@RequestParam @Min(1) int n) {
            return body();
        }

        @RequestMapping("/throws")
        public Item fails() {
            throw new ResponseStatusException(HttpStatus.GONE, body().toString());
        }

        @RequestMapping("/throws-for-mono")
        public Mono<Item> failsEarly() throws IOException {
            throw new IOException(body().toString());
        }

        @RequestMapping("/mono-error")
        public Mono<Item> failsLazily() {
            return lazy().then(Mono.error(new IOException("lazy")));
        }

        @RequestMapping("/flux-error")
        public Flux<Item> fluxFails() {
            return lazy().thenMany(Flux.error(new IOException("lazy")));
        }

        @RequestMapping("/future-error")
        public CompletableFuture<Item> futureFails() {
            return CompletableFuture.failedFuture(new IOException(body().toString()));
        }

        @RequestMapping("/cached")
        @Cacheable(value = "items", key = "T(java.util.UUID).randomUUID()")
        public Mono<Item> cached() {
            return lazy();
        }

        @RequestMapping("/proxy")
        public Mono<Boolean> proxy() {
            body();
            return Mono.just(AopContext.currentProxy() instanceof Shapes);
        }

        @RequestMapping("/transactional")
        @Transactional
        public Item transactional() {
            EVENTS.add("transaction " + TransactionSynchronizationManager.isActualTransactionActive());
            return body();
        }

        @ExceptionHandler
        public ResponseEntity<String> handle(IOException error) {
            EVENTS.add("handler");
            return ResponseEntity.status(418).body(error.getMessage());
        }
    }

    @RestController
    @RequestMapping("/plain")
    static class Plain extends Shapes {}

    @Blocking
    @RestController
    @RequestMapping("/annotated")
    static class Annotated extends Shapes {}

    private static final String HANDLERS = "@annotation(org.springframework.web.bind.annotation.RequestMapping)"
            + " && within(*..DifferentialTest.Shapes)";

    @Aspect
    @Order(0)
    static class Outer {
        @Around(HANDLERS)
        Object around(ProceedingJoinPoint call) throws Throwable {
            EVENTS.add("enter");
            try {
                Object result = call.proceed();
                EVENTS.add(result instanceof Mono ? "returned a Mono" : "returned");
                return result;
            } finally {
                EVENTS.add("exit");
            }
        }
    }

    /** Advice that proceeds later, subscribes again, or replaces an error. */
    @Aspect
    @Order(1)
    static class Inner {
        static volatile String mode = "none";

        @Around(HANDLERS + " && execution(reactor.core.publisher.Mono *(..))")
        Object around(ProceedingJoinPoint call) throws Throwable {
            if (mode.equals("defer")) {
                return Mono.delay(Duration.ofMillis(1)).then(Mono.defer(() -> {
                    try {
                        return Objects.requireNonNullElse((Mono<?>) call.proceed(), Mono.empty());
                    } catch (Throwable error) {
                        return Mono.error(error);
                    }
                }));
            }
            Mono<?> result = (Mono<?>) call.proceed();
            if (result == null || mode.equals("none")) {
                return result;
            }
            return mode.equals("retry")
                    ? result.retryWhen(Retry.fixedDelay(1, Duration.ofMillis(1))
                            .onRetryExhaustedThrow((spec, signal) -> signal.failure()))
                    : result.onErrorComplete();
        }
    }

    @EnableCaching
    @EnableAspectJAutoProxy(exposeProxy = true)
    static class Config {
        @Bean
        CacheManager caches() {
            return new ConcurrentMapCacheManager();
        }
    }
}
