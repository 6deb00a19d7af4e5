package dev.offload.benchmarks.harness;

import dev.offload.benchmarks.process.Jars;
import dev.offload.benchmarks.process.Variant;
import dev.offload.benchmarks.server.FanOutByHand;
import dev.offload.benchmarks.server.FanOutOffloaded;
import dev.offload.benchmarks.server.OffloadHandlers;
import dev.offload.benchmarks.server.PlainHandlers;
import dev.offload.benchmarks.server.ReactorHandlers;
import dev.offload.benchmarks.server.RequestIdFilter;
import dev.offload.benchmarks.server.SpringBlocking;

/** The servers. All have the actuator and a Prometheus registry, and the starter keeps its defaults. */
final class Variants {

    static final Variant CEILING = Variant.webFlux("ceiling", PlainHandlers.class, ReactorHandlers.class);
    static final Variant UNUSED = CEILING.named("offload-unused").withStarter();
    static final Variant CEILING_AUTO =
            CEILING.named("ceiling-auto").with(Jars.CONTEXT).with("spring.reactor.context-propagation=auto");
    static final Variant BACKEND = Variant.webFlux("backend", PlainHandlers.class);

    static final Variant REACTOR = CEILING.named("reactor");
    static final Variant REACTOR_AUTO = auto(REACTOR).with("peer.timed=true");

    static final Variant SPRING = spring("spring", 200);
    static final Variant SPRING_AUTO = auto(SPRING);
    static final Variant SPRING_20 = spring("spring-20", 20);
    static final Variant SPRING_VIRTUAL = spring("spring-virtual", 0);
    static final Variant SPRING_VIRTUAL_AUTO = auto(SPRING_VIRTUAL);

    static final Variant OFFLOAD = Variant.webFlux("offload", PlainHandlers.class, OffloadHandlers.class)
            .withStarter()
            .with(
                    "offload.schedulers.twenty.max-concurrency=20",
                    "offload.schedulers.impatient.max-concurrency=20",
                    "offload.schedulers.impatient.max-queue-wait=500ms",
                    "offload.schedulers.wide.max-concurrency=5600");
    static final Variant OFFLOAD_VIRTUAL = OFFLOAD.named("offload-virtual")
            .with("offload.schedulers.default.threads=virtual", "offload.schedulers.wide.threads=virtual");

    static final Variant TOMCAT = Variant.servlet("tomcat", FanOutByHand.class);
    static final Variant TOMCAT_OFFLOAD =
            Variant.servlet("tomcat-offload", FanOutOffloaded.class).withStarter();

    private Variants() {}

    private static Variant spring(String name, int threads) {
        return CEILING.named(name).with(SpringBlocking.class).with("peer.threads=" + threads);
    }

    private static Variant auto(Variant plain) {
        return plain.named(plain.name() + "-auto")
                .with(Jars.CONTEXT)
                .with(RequestIdFilter.class)
                .with("spring.reactor.context-propagation=auto");
    }
}
