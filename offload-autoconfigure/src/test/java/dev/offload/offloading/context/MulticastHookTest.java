package dev.offload.offloading.context;

import static dev.offload.support.App.DEADLINE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.support.Rig;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.reactivestreams.Publisher;
import org.slf4j.MDC;
import reactor.core.publisher.Flux;
import reactor.core.publisher.GroupedFlux;
import reactor.core.publisher.Hooks;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.util.context.Context;

/** Every way in which Reactor lets many subscribers share a source. */
@SuppressWarnings("deprecation")
class MulticastHookTest {
    private static final Duration LONG = Duration.ofHours(1);

    private final Rig rig = new Rig(1, 1);

    @BeforeEach
    void auto() {
        Hooks.enableAutomaticContextPropagation();
    }

    @AfterEach
    void stop() {
        Hooks.disableAutomaticContextPropagation();
        rig.close();
    }

    /** The key's first word is the operator's name. */
    private static Map<String, Function<Flux<String>, Publisher<String>>> ways() {
        Map<String, Function<Flux<String>, Publisher<String>>> ways = new TreeMap<>();
        ways.put("cache", Flux::cache);
        ways.put("cache history", flux -> flux.cache(1));
        ways.put("cache ttl", flux -> flux.cache(LONG));
        ways.put("cache mono", flux -> flux.next().cache());
        ways.put("cache mono ttl", flux -> flux.next().cache(LONG));
        ways.put("cache mono ttls", flux -> flux.next().cache(value -> LONG, error -> LONG, () -> LONG));
        ways.put("cacheInvalidateIf", flux -> flux.next().cacheInvalidateIf(value -> false));
        ways.put("cacheInvalidateWhen", flux -> flux.next().cacheInvalidateWhen(value -> Mono.never()));
        ways.put("share", Flux::share);
        ways.put("share mono", flux -> flux.next().share());
        ways.put("shareNext", Flux::shareNext);
        ways.put("publishNext", Flux::publishNext);
        ways.put("publish autoConnect", flux -> flux.publish().autoConnect());
        ways.put("publish connected", flux -> flux.publish().autoConnect(0));
        ways.put("publish refCount", flux -> flux.publish().refCount());
        ways.put("publish refCount grace", flux -> flux.publish().refCount(1, LONG));
        ways.put("publish hidden", flux -> flux.publish().hide().autoConnect());
        ways.put("replay autoConnect", flux -> flux.replay().autoConnect());
        ways.put("replay refCount", flux -> flux.replay(1).refCount());
        ways.put("replay ttl", flux -> flux.replay(LONG).autoConnect());
        ways.put("replay none", flux -> flux.replay(0).autoConnect());
        ways.put("toFuture", flux -> Mono.fromFuture(flux.next().toFuture(), true));
        ways.put("sink one", flux -> feed(flux, Sinks.one()));
        ways.put("sink multicast", flux -> feed(flux, Sinks.many().multicast().onBackpressureBuffer()));
        ways.put("sink best effort", flux -> feed(flux, Sinks.many().multicast().directBestEffort()));
        ways.put(
                "sink all or nothing",
                flux -> feed(flux, Sinks.many().multicast().directAllOrNothing()));
        ways.put("sink replay", flux -> feed(flux, Sinks.many().replay().all()));
        return ways;
    }

    private static Publisher<String> feed(Flux<String> source, Sinks.Many<String> sink) {
        source.subscribe(sink::tryEmitNext, error -> {}, null, tenant("first"));
        return sink.asFlux();
    }

    private static Publisher<String> feed(Flux<String> source, Sinks.One<String> sink) {
        source.subscribe(sink::tryEmitValue, error -> {}, null, tenant("first"));
        return sink.asMono();
    }

    private static Context tenant(String name) {
        return Context.of("tenant", name);
    }

    static Stream<Arguments> cases() {
        return ways().keySet().stream().flatMap(way -> Stream.of(Arguments.of(way, false), Arguments.of(way, true)));
    }

    @ParameterizedTest
    @MethodSource("cases")
    void eachSubscriberHasItsOwnThreadLocals(String way, boolean fuseable) {
        Sinks.Many<String> source = Sinks.many().unicast().onBackpressureBuffer();
        Publisher<String> shared = ways().get(way)
                .apply(fuseable ? source.asFlux() : source.asFlux().hide());
        Map<String, CompletableFuture<String>> seen = new LinkedHashMap<>();
        for (String name : List.of("first", "second", "third")) {
            Mono<String> mapped = shared instanceof Mono<String> mono
                    ? mono.map(value -> String.valueOf(MDC.get("tenant")))
                    : ((Flux<String>) shared)
                            .map(value -> String.valueOf(MDC.get("tenant")))
                            .next();
            seen.put(name, mapped.contextWrite(tenant(name)).toFuture());
        }

        source.tryEmitNext("value").orThrow();

        seen.forEach(
                (name, tenant) -> assertThat(tenant).succeedsWithin(DEADLINE).isEqualTo(name));
    }

    @Test
    void subscriberOfAGroupHasItsOwnThreadLocals() {
        Sinks.Many<String> source = Sinks.many().unicast().onBackpressureBuffer();
        List<GroupedFlux<Integer, String>> groups = new ArrayList<>();
        source.asFlux().groupBy(String::length).contextWrite(tenant("first")).subscribe(groups::add);
        source.tryEmitNext("a").orThrow();
        CompletableFuture<String> seen = groups.get(0)
                .map(value -> groups.get(0).key() + " " + MDC.get("tenant"))
                .elementAt(1)
                .contextWrite(tenant("second"))
                .toFuture();

        source.tryEmitNext("b").orThrow();

        assertThat(seen).succeedsWithin(DEADLINE).isEqualTo("1 second");
    }

    /** Fails when a new version of Reactor adds such an operator. */
    @Test
    void noSharingOperatorIsLeftOut() {
        Set<String> covered =
                ways().keySet().stream().map(way -> way.split(" ", -1)[0]).collect(Collectors.toSet());

        assertThat(Stream.of(Mono.class, Flux.class)
                        .flatMap(type -> Arrays.stream(type.getMethods()))
                        .map(Method::getName)
                        .filter(name -> name.matches("(cache|share|replay|publish(?!On)|multicast).*")))
                .isNotEmpty()
                .allMatch(covered::contains);
    }
}
