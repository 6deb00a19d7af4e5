package dev.offload.offloading.context;

import static dev.offload.support.App.DEADLINE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.Offload;
import dev.offload.support.FakeRequest;
import dev.offload.support.Gate;
import dev.offload.support.Rig;
import io.micrometer.context.ContextRegistry;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.MDC;
import org.springframework.context.i18n.LocaleContextHolder;
import org.springframework.security.authentication.TestingAuthenticationToken;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.context.ReactiveSecurityContextHolder;
import org.springframework.security.core.context.SecurityContextHolder;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Hooks;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;
import reactor.test.StepVerifier;
import reactor.util.context.Context;

class CallContextTest {

    private static final ThreadLocal<String> REGION = new ThreadLocal<>();
    private static final String NOTHING = "{} null null null";

    private final Rig rig = new Rig(1, 10);
    private final Offload offload = rig.offload;

    @BeforeEach
    void register() {
        ContextRegistry.getInstance().registerThreadLocalAccessor("region", REGION);
    }

    @AfterEach
    void cleanUp() {
        ContextRegistry.getInstance().removeThreadLocalAccessor("region");
        ContextRegistry.getInstance().removeThreadLocalAccessor("broken");
        MDC.clear();
        SecurityContextHolder.clearContext();
        LocaleContextHolder.resetLocaleContext();
        Hooks.disableAutomaticContextPropagation();
        REGION.remove();
        rig.close();
    }

    private static void propagate(boolean auto) {
        if (auto) {
            Hooks.enableAutomaticContextPropagation();
        }
    }

    private static String seen() {
        Authentication user = SecurityContextHolder.getContext().getAuthentication();
        return Optional.ofNullable(MDC.getCopyOfContextMap()).map(TreeMap::new).orElseGet(TreeMap::new) + " "
                + REGION.get() + " " + (user == null ? null : user.getName()) + " "
                + LocaleContextHolder.getLocaleContext();
    }

    private static void soil() {
        MDC.put("order", "7");
        REGION.set("north");
        SecurityContextHolder.getContext().setAuthentication(user("ann"));
        LocaleContextHolder.setLocale(Locale.FRENCH);
    }

    private static Authentication user(String name) {
        return new TestingAuthenticationToken(name, "");
    }

    private List<String> seenThroughEachMethod() {
        AtomicReference<String> ran = new AtomicReference<>();
        offload.run(() -> ran.set(seen())).block(DEADLINE);
        return List.of(
                ran.get(),
                offload.call(CallContextTest::seen).block(DEADLINE),
                Mono.empty()
                        .then(offload.call(CallContextTest::seen))
                        .toFuture()
                        .join(),
                offload.stream(() -> Stream.generate(CallContextTest::seen))
                        .limitRate(1)
                        .elementAt(3)
                        .block(DEADLINE),
                CompletableFuture.supplyAsync(CallContextTest::seen, offload.executor())
                        .join());
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void blockingThreadHandsOnItsOwnContext(boolean auto) {
        propagate(auto);
        soil();

        assertThat(seenThroughEachMethod()).containsOnly("{order=7} north ann fr");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void taskHandsOnItsContextAsItHasChangedIt(boolean auto) {
        propagate(auto);
        List<String> nested = offload.call(() -> {
                    soil();
                    return seenThroughEachMethod();
                })
                .contextWrite(Context.of("tenant", "acme", "region", "south"))
                .contextWrite(ReactiveSecurityContextHolder.withAuthentication(user("bob")))
                .block(DEADLINE);

        assertThat(nested).containsOnly("{order=7, tenant=acme} north ann fr");
    }

    @Test
    void eventLoopsThreadLocalsAreNeverCopied() {
        Scheduler loop = Schedulers.newSingle("loop");
        Mono<String> both = Mono.defer(() -> {
            soil();
            return Mono.zip(
                    offload.call(CallContextTest::seen),
                    Mono.fromFuture(CompletableFuture.supplyAsync(CallContextTest::seen, offload.executor())),
                    String::concat);
        });

        assertThat(both.subscribeOn(loop).block(DEADLINE)).isEqualTo(NOTHING + NOTHING);
        loop.dispose();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void requestThatAnotherRequestsTaskResumesTakesNothingFromIt(boolean auto) {
        propagate(auto);
        Sinks.One<String> shared = Sinks.one();
        CompletableFuture<String> second = shared.asMono()
                .then(offload.call(CallContextTest::seen))
                .contextWrite(request("second"))
                .toFuture();

        offload.run(() -> {
                    soil();
                    shared.tryEmitEmpty();
                })
                .contextWrite(request("first"))
                .block(DEADLINE);

        assertThat(second).succeedsWithin(DEADLINE).isEqualTo("{requestId=second} null null null");
    }

    @Test
    void thoseWhoShareAResultSeeNothingOfTheRequestThatLoadedIt() {
        List<Function<Mono<String>, Mono<String>>> ways = List.of(
                Mono::cache,
                Mono::share,
                mono -> mono.cacheInvalidateIf(value -> false),
                mono -> mono.flux().share().next(),
                mono -> mono.flux().cache().next());
        for (Function<Mono<String>, Mono<String>> sharing : ways) {
            Gate gate = new Gate();
            Mono<String> shared = sharing.apply(offload.call(() -> {
                        soil();
                        return gate.pass();
                    })
                    .map(String::trim));
            shared.contextWrite(request("first")).subscribe();
            CompletableFuture<String> second = shared.flatMap(value -> {
                        String here = seen();
                        return Mono.fromFuture(CompletableFuture.supplyAsync(() -> here + seen(), offload.executor()));
                    })
                    .contextWrite(request("second"))
                    .toFuture();

            gate.open();

            assertThat(second).succeedsWithin(DEADLINE).isEqualTo(NOTHING + NOTHING);
        }
    }

    @Test
    void withoutAutomaticPropagationAChainThatMayBeSharedKeepsOnlyWhatItCaptures() {
        soil();
        Flux<String> calls = Flux.range(0, 2)
                .concatMap(i -> offload.call(() -> rig.gate.pass().isEmpty() ? "" : seen()));
        CompletableFuture<List<String>> plain = calls.collectList().toFuture();
        CompletableFuture<List<String>> captured =
                calls.contextCapture().collectList().toFuture();
        rig.gate.open();

        assertThat(plain.join()).containsExactly("{order=7} north ann fr", NOTHING);
        assertThat(captured.join()).containsExactly("{order=7} north ann fr", "{order=7} north ann fr");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void futuresCallbacksHaveNoContext(boolean auto) {
        propagate(auto);
        CompletableFuture<String> callback = offload.call(() -> {
                    soil();
                    return rig.gate.pass();
                })
                .toFuture()
                .thenApply(result -> seen());
        rig.gate.open();

        assertThat(callback).succeedsWithin(DEADLINE).isEqualTo(NOTHING);
    }

    @Test
    void laterCallOfABlockingThreadsChainStillHasItsContext() {
        propagate(true);
        soil();

        assertThat(Flux.range(0, 3)
                        .concatMap(i -> offload.call(CallContextTest::seen))
                        .collectList()
                        .block(DEADLINE))
                .containsOnly("{order=7} north ann fr");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void applicationsOwnRequestIdWinsAndValuesStayOnOneLine(boolean auto) {
        propagate(auto);
        assertThat(offload.call(CallContextTest::seen)
                        .contextWrite(Context.of("requestId", 42, "tenant", "a\r\nb", "unlisted", "x"))
                        .contextWrite(request("ours"))
                        .block(DEADLINE))
                .startsWith("{requestId=42, tenant=a??b} ");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void innerCallGetsTheUserOfItsOwnContext(boolean auto) {
        propagate(auto);
        Mono<String> inner = offload.call(CallContextTest::seen);
        Function<Mono<String>, String> within = call -> rig.within("outer", call)
                .contextWrite(ReactiveSecurityContextHolder.withAuthentication(user("bob")))
                .contextWrite(request("r"))
                .block(DEADLINE);

        assertThat(within.apply(inner)).contains(" bob ");
        assertThat(within.apply(inner.contextWrite(ReactiveSecurityContextHolder.withAuthentication(user("eve")))))
                .contains(" eve ");
        assertThat(within.apply(inner.contextWrite(ReactiveSecurityContextHolder.clearContext())))
                .doesNotContain("bob");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void workerIsCleanAfterEachKindOfTaskThatSoiledItAndThrew(boolean auto) {
        propagate(auto);
        Runnable messy = () -> {
            soil();
            throw new IllegalStateException("expected");
        };
        List<Runnable> ways = List.of(
                () -> offload.run(messy).onErrorComplete().subscribe(),
                () -> offload.executor().execute(messy),
                () -> offload.scheduler().schedule(messy),
                () -> offload.scheduler().createWorker().schedule(messy));

        for (Runnable way : ways) {
            way.run();
            assertThat(offload.call(CallContextTest::seen).block(DEADLINE)).isEqualTo(NOTHING);
        }
    }

    @Test
    void accessorThatThrowsFailsItsCallAndLeavesNothingBehind() {
        ContextRegistry.getInstance()
                .<String>registerThreadLocalAccessor(
                        "broken",
                        () -> null,
                        value -> {
                            throw new ArithmeticException();
                        },
                        () -> {});

        StepVerifier.create(
                        offload.call(CallContextTest::seen).contextWrite(Context.of("broken", "x", "region", "south")))
                .expectError(ArithmeticException.class)
                .verify(DEADLINE);

        assertThat(offload.call(CallContextTest::seen).block(DEADLINE)).isEqualTo(NOTHING);
    }

    static Context request(String id) {
        return new FakeRequest(id).context();
    }
}
