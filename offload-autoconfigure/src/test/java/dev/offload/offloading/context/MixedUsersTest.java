package dev.offload.offloading.context;

import static dev.offload.support.App.DEADLINE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.support.Rig;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.MDC;
import org.springframework.context.i18n.LocaleContext;
import org.springframework.context.i18n.LocaleContextHolder;
import org.springframework.context.i18n.LocaleContextThreadLocalAccessor;
import org.springframework.context.i18n.SimpleLocaleContext;
import org.springframework.security.authentication.TestingAuthenticationToken;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.context.ReactiveSecurityContextHolder;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.util.function.SingletonSupplier;
import reactor.core.publisher.Hooks;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.util.context.Context;
import reactor.util.retry.Retry;

/** Builds random chains for several users over sources that they share. No step may see another user's value. */
class MixedUsersTest {
    private static final int USERS = 6;

    private final Rig rig = new Rig(3, 1_000);
    private final Queue<String> wrong = new ConcurrentLinkedQueue<>();
    private final AtomicInteger checks = new AtomicInteger();

    @AfterEach
    void stop() {
        Hooks.disableAutomaticContextPropagation();
        Hooks.resetOnErrorDropped();
        rig.close();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void noCodeSeesAForeignValue(boolean auto) {
        if (auto) {
            Hooks.enableAutomaticContextPropagation();
        }
        Hooks.onErrorDropped(afterCancellation -> {});
        for (int seed = 0; seed < 150; seed++) {
            new Round(new Random(seed), auto).run();
            assertThat(wrong).as("seed %d", seed).isEmpty();
        }
        assertThat(checks).hasValueGreaterThan(2_000);
    }

    private final class Round {
        private final Random random;
        private final boolean auto;
        private final Sinks.One<String> sink = Sinks.one();
        private final List<Mono<String>> shared = new ArrayList<>();

        Round(Random random, boolean auto) {
            this.random = random;
            this.auto = auto;
            Mono<String> slow = rig.offload.call(() -> {
                LockSupport.parkNanos(300_000);
                return "shared";
            });
            Supplier<CompletableFuture<String>> future = SingletonSupplier.of(slow::toFuture);
            shared.addAll(List.of(
                    slow.cache(),
                    slow.share(),
                    slow.flux().replay().autoConnect().next(),
                    Mono.delay(Duration.ofNanos(300_000)).thenReturn("tick").cache(),
                    Mono.fromFuture(future, true)));
        }

        void run() {
            List<CompletableFuture<?>> ends = new ArrayList<>();
            for (int i = 0; i < USERS; i++) {
                String user = "user" + i;
                Mono<String> chain = chain(user, 3).onErrorComplete(CancellationException.class);
                if (random.nextInt(5) == 0) {
                    // Not take(Duration), which can complete before onSubscribe, and then a future never ends.
                    chain = chain.timeout(Duration.ofNanos(random.nextInt(1_000_000)), Mono.empty());
                }
                ends.add(chain.contextWrite(contextOf(user)).toFuture());
            }
            rig.offload
                    .run(() -> sink.tryEmitValue("emitted"))
                    .contextWrite(contextOf("emitter"))
                    .block(DEADLINE);
            assertThat(CompletableFuture.allOf(ends.toArray(CompletableFuture[]::new)))
                    .succeedsWithin(DEADLINE);
        }

        private Mono<String> chain(String user, int depth) {
            Mono<String> chain = Mono.just("");
            for (int steps = 1 + random.nextInt(4); steps > 0; steps--) {
                chain = chain.then(step(user, depth)).map(value -> check(user, false));
            }
            return chain;
        }

        private Mono<String> step(String user, int depth) {
            Mono<String> call = rig.offload.call(() -> check(user, true));
            return switch (random.nextInt(depth == 0 ? 5 : 8)) {
                case 0 -> call;
                case 1 -> shared.get(random.nextInt(shared.size()));
                // Without automatic propagation, nothing can step in between a sink and its subscribers.
                case 2 -> auto ? sink.asMono() : call;
                case 3 ->
                    rig.offload.stream(() -> Stream.generate(() -> check(user, true)))
                            .limitRate(1)
                            .elementAt(2);
                case 4 -> {
                    AtomicInteger attempts = new AtomicInteger();
                    yield call.filter(value -> attempts.incrementAndGet() > 1)
                            .single()
                            .retryWhen(Retry.fixedDelay(2, Duration.ofNanos(1)));
                }
                case 5 -> rig.within("method", chain(user, depth - 1));
                case 6 -> rig.offload.call(() -> call.block(DEADLINE) + check(user, true));
                default -> Mono.zip(chain(user, depth - 1), chain(user, depth - 1), String::concat);
            };
        }

        /** Outside of offloaded code a value may be missing, and under {@code auto} only the user. */
        private String check(String user, boolean offloaded) {
            checks.incrementAndGet();
            Authentication signedIn = SecurityContextHolder.getContext().getAuthentication();
            LocaleContext locale = LocaleContextHolder.getLocaleContext();
            List<String> carried = Arrays.asList(
                    MDC.get("requestId"),
                    MDC.get("tenant"),
                    locale == null ? null : locale.getLocale().getLanguage(),
                    signedIn == null ? null : signedIn.getName());
            for (int i = 0; i < carried.size(); i++) {
                boolean required = offloaded || (auto && i < 3);
                if (carried.get(i) == null ? required : !carried.get(i).equals(user)) {
                    wrong.add(user + " saw " + carried);
                }
            }
            return user;
        }
    }

    private static Context contextOf(String user) {
        return CallContextTest.request(user)
                .put("tenant", user)
                .put(LocaleContextThreadLocalAccessor.KEY, new SimpleLocaleContext(new Locale(user)))
                .putAll(ReactiveSecurityContextHolder.withAuthentication(new TestingAuthenticationToken(user, ""))
                        .readOnly());
    }
}
