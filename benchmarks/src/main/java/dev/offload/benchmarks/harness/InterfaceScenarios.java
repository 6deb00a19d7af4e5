package dev.offload.benchmarks.harness;

import dev.offload.benchmarks.client.Body;
import dev.offload.benchmarks.client.Request;
import dev.offload.benchmarks.process.Variant;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Each interface that users call, against the same thing by hand with context and meters. */
final class InterfaceScenarios {

    private static final Body SMALL = Body.rows(3, Body.Format.JSON);
    private static final Body LARGE = Body.rows(1_700, Body.Format.JSON);

    /** {@code request} takes the prefix of a server's paths. Spring's blocking execution covers plain handlers only. */
    record Use(String name, String what, boolean plain, Function<String, Request> request) {}

    static final List<Use> USES = List.of(
            get("plain", "A plain handler", true, "/item", Body.ITEM),
            get("plain-large", "A plain handler that returns 1,700 rows", true, "/items?n=1700", LARGE),
            post("post-small", "A plain handler that echoes 3 rows", true, "/echo", SMALL),
            post("post-large", "A plain handler that echoes 1,700 rows", true, "/echo", LARGE),
            post("post-mono", "A handler that takes and returns a Mono of 3 rows", false, "/echo-mono", SMALL),
            get("mono", "A handler that returns a Mono", false, "/mono", Body.ITEM),
            get(
                    "flux",
                    "A handler that returns a Flux of 37 rows",
                    false,
                    "/rows?n=37",
                    Body.rows(37, Body.Format.JSON)),
            get("future", "A handler that returns a future", false, "/future", Body.ITEM),
            get("route-bean", "A route of an annotated @Bean method", false, "/route-bean", Body.ITEM),
            get("route-method", "A route to an annotated handler method", false, "/route-method", Body.ITEM),
            post("route-post", "A route that echoes 1,700 rows", false, "/route-echo", LARGE),
            get("bean", "An annotated method of a bean", false, "/bean", Body.ITEM),
            get("call", "Offload.call", false, "/call", Body.ITEM),
            get("run", "Offload.run", false, "/run", Body.ITEM),
            get("stream", "Offload.stream of 1,700 rows", false, "/stream?n=1700", LARGE),
            get("executor", "Offload.executor", false, "/executor", Body.ITEM),
            get("scheduler", "Offload.scheduler", false, "/scheduler", Body.ITEM));

    private InterfaceScenarios() {}

    static Stream<Scenario> all() {
        return USES.stream().map(use -> {
            Contender peer = use.plain()
                    ? contender(Variants.SPRING_AUTO, use, "/plain")
                    : contender(Variants.REACTOR_AUTO, use, "/reactor");
            return new Scenario(
                    "api-" + use.name(),
                    use.what() + ", 32 connections.",
                    Metric.RATE,
                    List.of(contender(Variants.OFFLOAD, use, "/offload"), peer),
                    List.of(Target.ratioAtLeast(1, Metric.RATE, "offload", peer.name())));
        });
    }

    private static Contender contender(Variant variant, Use use, String prefix) {
        return Contender.busy(variant, Users.flatOut(use.request().apply(prefix), 32));
    }

    private static Use get(String name, String what, boolean plain, String path, Body body) {
        return new Use(name, what, plain, prefix -> Request.get(prefix + path, body));
    }

    private static Use post(String name, String what, boolean plain, String path, Body body) {
        return new Use(name, what, plain, prefix -> Request.echo(prefix + path, body));
    }
}
