package dev.offload.offloading.method;

import static dev.offload.support.App.DEADLINE;
import static dev.offload.support.Where.now;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offload.Blocking;
import dev.offload.NonBlocking;
import dev.offload.support.App;
import dev.offload.support.Gate;
import dev.offload.support.Meters;
import io.micrometer.observation.annotation.Observed;
import jakarta.validation.ConstraintViolationException;
import jakarta.validation.constraints.Min;
import java.io.IOException;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.aopalliance.intercept.MethodInterceptor;
import org.aspectj.lang.ProceedingJoinPoint;
import org.aspectj.lang.annotation.Around;
import org.aspectj.lang.annotation.Aspect;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.reactivestreams.Publisher;
import org.slf4j.MDC;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.cache.concurrent.ConcurrentMapCacheManager;
import org.springframework.context.annotation.Bean;
import org.springframework.validation.annotation.Validated;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.test.StepVerifier;
import reactor.util.context.Context;

class BeanMethodsTest {

    private static final List<String> EVENTS = new CopyOnWriteArrayList<>();

    private static App app;
    private static Service service;

    @BeforeAll
    static void start() {
        app = App.nonWeb(Service.class, Advised.class, Tracer.class, Others.class, SelfAware.class)
                .properties(
                        "management.observations.annotations.enabled=true",
                        "spring.main.allow-circular-references=true",
                        "offload.schedulers.default.max-concurrency=2")
                .start();
        service = app.bean(Service.class);
    }

    @BeforeEach
    void forget() {
        EVENTS.clear();
    }

    @AfterAll
    static void stop() {
        app.close();
    }

    private static String note(String event) {
        String text = event + " on " + now().split("/", -1)[0] + " for " + MDC.get("requestId");
        EVENTS.add(text);
        return text;
    }

    private static <T> T await(Publisher<T> call) {
        return Flux.from(call).contextWrite(Context.of("requestId", "r")).blockLast(DEADLINE);
    }

    private static void assertEvents(String... events) {
        assertThat(EVENTS)
                .containsExactlyElementsOf(Stream.of(events)
                        .map(event -> event + " on offload-default for r")
                        .toList());
    }

    @Test
    void bodyAndSubscriptionRunOnTheSchedulerOnceForEachSubscription() {
        List<Publisher<String>> calls = List.of(service.mono(), service.flux(), service.publisher());
        assertThat(EVENTS).isEmpty();

        for (Publisher<String> call : calls) {
            await(call);
            await(call);
            assertEvents("body", "subscription", "body", "subscription");
            EVENTS.clear();
        }
    }

    @Test
    void futureStartsAtOnceWithItsCallersContext() {
        try (var _ = MDC.putCloseable("requestId", "r")) {
            assertThat(service.stage()).succeedsWithin(DEADLINE);
        }
        assertEvents("body");
    }

    @Test
    void cancelledFutureLeavesTheQueue() {
        try (Gate gate = new Gate()) {
            Flux.merge(service.held(gate), service.held(gate)).subscribe();
            gate.awaitArrivals(2);

            service.stage().toCompletableFuture().cancel(false);

            assertThat(Meters.read(app, "offload.scheduler.queued")).isZero();
        }
        Meters.awaitIdle(app);
        assertThat(EVENTS).isEmpty();
    }

    @Test
    void exceptionIsSignalledUnwrappedAndNullIsEmpty() {
        StepVerifier.create(service.fails()).expectError(IOException.class).verify(DEADLINE);
        StepVerifier.create(service.nothing()).expectComplete().verify(DEADLINE);
    }

    @Test
    void exemptMethodRunsInPlace() {
        assertThat(service.exempt()).isSameAs(Thread.currentThread());
    }

    @Test
    void otherAdviceRunsOnceForEachAttemptOnTheScheduler() {
        Advised advised = app.bean(Advised.class);

        assertThatThrownBy(() -> await(advised.failing(1).retry(2))).isInstanceOf(ArithmeticException.class);

        assertEvents("tag 1", "body", "tag 1", "body", "tag 1", "body");
        assertThat(Meters.read(app, "failing")).isEqualTo(3);
        assertThatThrownBy(() -> await(advised.failing(0))).isInstanceOf(ConstraintViolationException.class);
    }

    @Test
    void cachedMethodRunsOnceAndOnTheSchedulerEvenIfTheCacheCallsItFromElsewhere() {
        Advised advised = app.bean(Advised.class);

        for (int i = 0; i < 3; i++) {
            await(advised.cached(1));
            await(advised.cachedInSync(1));
        }

        assertEvents("cached", "synced");
    }

    @ParameterizedTest
    @ValueSource(strings = {"ofFinalClass", "ofLambda", "ofProxy"})
    void annotationOnAnInterfaceHoldsForAnyKindOfImplementation(String bean) {
        await(app.context().getBean(bean, Store.class).load());

        assertEvents("load");
    }

    @Test
    void recursionThroughTheProxyIsACallOfItsOwnEachTime() {
        Meters.awaitIdle(app);
        double before = Meters.read(app, "offload.task.wait");

        assertThat(await(app.bean(SelfAware.class).depth(5))).isEqualTo(5);

        Meters.await(app, before + 6, "offload.task.wait");
    }

    @Blocking
    static class Service {
        public Mono<String> mono() {
            note("body");
            return Mono.fromCallable(() -> note("subscription"));
        }

        public Flux<String> flux() {
            return mono().flux();
        }

        public Publisher<String> publisher() {
            return flux();
        }

        public CompletionStage<String> stage() {
            return CompletableFuture.completedStage(note("body"));
        }

        public Mono<String> held(Gate gate) {
            return Mono.just(gate.pass());
        }

        public Mono<String> fails() {
            return Mono.error(new IOException());
        }

        public Mono<String> nothing() {
            return null;
        }

        @NonBlocking
        public Thread exempt() {
            return Thread.currentThread();
        }

        @Override
        public String toString() {
            return "needs no exemption";
        }
    }

    @Retention(RetentionPolicy.RUNTIME)
    @interface Traced {
        String value();
    }

    @Aspect
    static class Tracer {
        @Around("@annotation(traced) && args(n)")
        Object around(ProceedingJoinPoint call, Traced traced, int n) throws Throwable {
            note(traced.value() + " " + n);
            return call.proceed();
        }
    }

    @Blocking
    @Validated
    static class Advised {
        @Traced("tag")
        @Observed(name = "failing")
        public Mono<String> failing(@Min(1) int n) {
            return Mono.error(new ArithmeticException(note("body")));
        }

        @Cacheable("plain")
        public Mono<String> cached(int key) {
            return Mono.fromCallable(() -> note("cached"));
        }

        @Cacheable(value = "synced", sync = true)
        public Mono<String> cachedInSync(int key) {
            return Mono.just(note("synced"));
        }
    }

    static class SelfAware {
        @Autowired
        SelfAware self;

        @Blocking
        Mono<Integer> depth(int n) {
            return Mono.just(n == 0 ? 0 : self.depth(n - 1).block() + 1);
        }
    }

    interface Store {
        @Blocking
        Mono<String> load();
    }

    record FinalStore() implements Store {
        @Override
        public Mono<String> load() {
            return Mono.just(note("load"));
        }
    }

    @EnableCaching
    static class Others {
        @Bean
        CacheManager caches() {
            return new ConcurrentMapCacheManager();
        }

        @Bean
        Store ofFinalClass() {
            return new FinalStore();
        }

        @Bean
        Store ofLambda() {
            return () -> Mono.just(note("load"));
        }

        @Bean
        Store ofProxy() {
            return ProxyFactory.getProxy(Store.class, (MethodInterceptor) call -> Mono.just(note("load")));
        }
    }
}
