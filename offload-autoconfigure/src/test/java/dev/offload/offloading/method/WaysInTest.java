package dev.offload.offloading.method;

import static dev.offload.support.App.DEADLINE;
import static dev.offload.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.Blocking;
import dev.offload.offloading.scheduler.Pools;
import dev.offload.support.App;
import dev.offload.support.Gate;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.aopalliance.intercept.MethodInterceptor;
import org.aspectj.lang.ProceedingJoinPoint;
import org.aspectj.lang.annotation.Around;
import org.aspectj.lang.annotation.Aspect;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.context.annotation.Bean;
import org.springframework.example.InFrameworkPackage;
import org.springframework.resilience.annotation.ConcurrencyLimit;
import org.springframework.resilience.annotation.EnableResilientMethods;
import org.springframework.util.ClassUtils;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

/** Ways into an annotated method that a proxy of its class alone would miss. */
class WaysInTest {
    private static final String WORKER = "offload-default-";

    private static String thread() {
        return Thread.currentThread().getName();
    }

    @Test
    void inheritedMethodThatCallsTheAnnotatedOneIsOffloadedAndNoOtherIs() {
        try (App app = App.nonWeb(Implementation.class, Subclass.class, Overriding.class, Lambdas.class)
                .start()) {
            for (Check check : app.context().getBeansOfType(Check.class).values()) {
                assertThat(check.run(true).block(DEADLINE)).startsWith(WORKER);
                assertThat(check.deferred().block(DEADLINE)).startsWith(WORKER);
                assertThat(check.unrelated().block(DEADLINE)).isEqualTo(thread());
            }
            assertThat(app.context().getBeansOfType(Check.class)).hasSize(5);
        }
    }

    @Test
    void genericMethodsAreJudgedByTheirActualTypes() {
        try (App app = App.nonWeb(FinalLoader.class, MonoSource.class).start()) {
            @SuppressWarnings("unchecked")
            Loader<String, Mono<String>> loader = app.bean(Loader.class);
            assertThat(loader.load("").block(DEADLINE)).startsWith(WORKER);
            assertThat(app.bean(MonoSource.class).get().block(DEADLINE)).startsWith(WORKER);
        }
    }

    interface Loader<K, V> {
        V load(K key);
    }

    static final class FinalLoader implements Loader<String, Mono<String>> {
        @Blocking
        @Override
        public Mono<String> load(String key) {
            return Mono.just(thread());
        }
    }

    abstract static class Source<V> {
        @Blocking
        public V get() {
            return wrap(thread());
        }

        abstract V wrap(String text);
    }

    static class MonoSource extends Source<Mono<String>> {
        @Override
        Mono<String> wrap(String text) {
            return Mono.just(text);
        }
    }

    @Test
    void controllerBehindAJdkProxyIsOffloaded() {
        try (App app = App.webFlux(Proxied.class, Advice.class)
                .properties("spring.aop.proxy-target-class=false")
                .start()) {
            assertThat(Proxy.isProxyClass(app.bean(Api.class).getClass())).isTrue();
            assertThat(app.get("/plain").body()).startsWith(WORKER);
            assertThat(app.get("/mono").body()).startsWith(WORKER);
        }
    }

    @Test
    void classUnderAFrameworksPrefixIsOffloaded() {
        try (App app = App.nonWeb(InFrameworkPackage.class).start()) {
            assertThat(app.bean(InFrameworkPackage.class).where().block(DEADLINE))
                    .startsWith(WORKER);
        }
    }

    @Test
    void adviceThatALaterPostProcessorPutsFirstStillSurroundsTheBodyOnce() {
        try (App app = App.nonWeb(Implementation.class, LateAdvice.class).start()) {
            app.bean(Check.class).run().block(DEADLINE);

            assertThat(app.bean(LateAdvice.class).threads)
                    .singleElement()
                    .asString()
                    .startsWith(WORKER);
        }
    }

    interface Check {
        Mono<String> run();

        default Mono<String> run(boolean details) {
            return run();
        }

        default Mono<String> deferred() {
            return Mono.defer(() -> run(false));
        }

        default Mono<String> unrelated() {
            return Mono.just(thread());
        }
    }

    static class Implementation implements Check {
        @Blocking
        @Override
        public Mono<String> run() {
            return Mono.just(thread());
        }
    }

    static class Overriding implements Check {
        @Blocking
        @Override
        public Mono<String> run() {
            return Mono.just(thread());
        }

        @Override
        public Mono<String> run(boolean details) {
            return run();
        }
    }

    abstract static class Template implements Check {
        @Override
        public final Mono<String> run() {
            return doRun();
        }

        protected abstract Mono<String> doRun();
    }

    static class Subclass extends Template {
        @Blocking
        @Override
        protected Mono<String> doRun() {
            return Mono.just(thread());
        }
    }

    interface AnnotatedCheck extends Check {
        @Blocking
        @Override
        Mono<String> run();
    }

    static class Lambdas {
        @Bean
        AnnotatedCheck lambda() {
            return () -> Mono.just(thread());
        }

        @Bean
        Check opaque() {
            ProxyFactory factory = new ProxyFactory(new Implementation());
            factory.setOpaque(true);
            return (Check) factory.getProxy();
        }
    }

    @RestController
    interface Api {
        @GetMapping("/plain")
        String plain();

        @GetMapping("/mono")
        Mono<String> mono();
    }

    @Blocking
    static class Proxied implements Api {
        @Override
        public String plain() {
            return thread();
        }

        @Override
        public Mono<String> mono() {
            return Mono.just(thread());
        }
    }

    @Aspect
    static class Advice {
        @Around("within(*..WaysInTest.Proxied)")
        Object around(ProceedingJoinPoint call) throws Throwable {
            return call.proceed();
        }
    }

    /** Has no order, so it runs after ours, and puts its advice first as {@code @ConcurrencyLimit}'s does. */
    static class LateAdvice implements BeanPostProcessor {
        final List<String> threads = new CopyOnWriteArrayList<>();

        @Override
        public Object postProcessAfterInitialization(Object bean, String name) {
            if (bean instanceof Check && bean instanceof Advised proxy) {
                proxy.addAdvice(0, (MethodInterceptor) call -> {
                    threads.add(thread());
                    return call.proceed();
                });
            }
            return bean;
        }
    }

    @Test
    @EnabledIf("hasConcurrencyLimit")
    void concurrencyLimitSurroundsTheBody() {
        try (App app = App.nonWeb(Limited.class).start();
                Gate gate = new Gate()) {
            Limited limited = app.bean(Limited.class);
            CompletableFuture<String> first = limited.enter(gate::pass).toFuture();
            gate.awaitArrivals(1);

            CompletableFuture<String> second = limited.enter(WaysInTest::thread).toFuture();
            eventually(() -> assertThat(app.bean(Pools.class).find("default").oldestRunning(2))
                    .hasSize(2)
                    .allMatch(task -> task.thread().getState() == Thread.State.WAITING
                            || task.thread().getState() == Thread.State.TIMED_WAITING));
            assertThat(second).isNotDone();

            gate.open();
            assertThat(CompletableFuture.allOf(first, second)).succeedsWithin(DEADLINE);
        }
    }

    static boolean hasConcurrencyLimit() {
        return ClassUtils.isPresent("org.springframework.resilience.annotation.ConcurrencyLimit", null);
    }

    @EnableResilientMethods
    static class Limited {
        @Blocking
        @ConcurrencyLimit(1)
        public Mono<String> enter(Supplier<String> body) {
            return Mono.just(body.get());
        }
    }
}
