package dev.offload.benchmarks.harness;

import static dev.offload.benchmarks.harness.Metric.FIRST_ROW;
import static dev.offload.benchmarks.harness.Metric.P95;
import static dev.offload.benchmarks.harness.Metric.P99;
import static dev.offload.benchmarks.harness.Metric.RATE;

import dev.offload.benchmarks.client.Body;
import dev.offload.benchmarks.client.Client;
import dev.offload.benchmarks.client.Request;
import dev.offload.benchmarks.process.Variant;
import dev.offload.benchmarks.server.Work;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/** Handlers that really block, where the scheduler's size and order decide the result. */
final class WaitingScenarios {

    /** The hung calls have this long to take their threads. */
    private static final int HUNG_LEAD_MILLIS = 700;

    private WaitingScenarios() {}

    static Scenario users() {
        Function<String, Load> load = path -> new Users(sleep(path, 1_000), 100, 1, 1.005, 2);
        return new Scenario(
                "users-100",
                "100 users and a handler that takes 1 s, with default settings. The limit is 100 a second.",
                RATE,
                List.of(
                        contender(Variants.OFFLOAD, "/offload/sleep", load),
                        contender(Variants.REACTOR, "/reactor/sleep", load)),
                List.of(Target.rateAtLeast(97, "offload")));
    }

    static Scenario manyUsers() {
        Function<String, Load> load = path -> new Users(sleep(path, 1_000), 5_000, 1, 2, 2);
        return new Scenario(
                "users-5000",
                "5,000 users and a handler that takes 1 s, on virtual threads. The limit is 5,000 a second.",
                RATE,
                List.of(
                        contender(Variants.OFFLOAD_VIRTUAL, "/offload/wide", load),
                        contender(Variants.SPRING_VIRTUAL, "/plain/sleep", load)),
                List.of(Target.rateAtLeast(4_850, "offload-virtual")));
    }

    static Scenario mixed() {
        Function<String, Load> load = path -> Arrivals.latency(500, 4, sleep(path, 2), sleep(path, 500), 0.05, P99);
        return new Scenario(
                "mixed",
                "20 threads and 500 arrivals a second; 5% take 500 ms and the rest 2 ms. Latency of the short ones."
                        + " spring-20 is one shared queue.",
                P99,
                twentyThreads(load).toList(),
                List.of(
                        Target.ratioAtMost(0.2, P99, "offload", "reactor"),
                        Target.ratioAtMost(1, P99, "offload", "spring-20")));
    }

    static Scenario isolation() {
        return new Scenario(
                "isolation",
                "A 5 ms handler at 200 arrivals a second, alone and then beside 400 calls to a handler that hangs until"
                        + " those arrivals are over. Default settings.",
                P99,
                List.of(
                        contender(Variants.OFFLOAD, "/offload/sleep", WaitingScenarios::besideHung),
                        contender(Variants.REACTOR, "/reactor/sleep", WaitingScenarios::besideHung),
                        contender(Variants.SPRING, "/plain/sleep", WaitingScenarios::besideHung)),
                List.of(Target.atMost(
                        2,
                        "p99 / its usual: offload",
                        samples -> samples.median("offload", P99) / samples.median("offload", Metric.USUAL_P99))));
    }

    private static Load besideHung(String path) {
        int seconds = 2;
        Load healthy = Arrivals.latency(200, seconds, sleep(path, 5), sleep(path, 5), 0, P99);
        return (port, round) -> {
            Load.Result alone = healthy.apply(port, round);
            Duration hang = Duration.ofNanos(round.window(seconds)).plusMillis(2 * HUNG_LEAD_MILLIS);
            Request hung = Request.get(path.replace("sleep", "hung") + "?until="
                    + Instant.now().plus(hang).toEpochMilli());
            AtomicInteger open = new AtomicInteger(400);
            CompletableFuture<Void> hanging =
                    CompletableFuture.runAsync(() -> Client.run(port, hang.plusMinutes(1), client -> {
                        for (int i = open.get(); i > 0; i--) {
                            client.expect(hung, exchange -> {
                                if (open.decrementAndGet() == 0) {
                                    client.finish();
                                }
                            });
                        }
                    }));
            Thread.sleep(HUNG_LEAD_MILLIS);
            Load.Result beside = healthy.apply(port, round);
            hanging.join();
            return new Load.Result(
                    alone.answers() + beside.answers(),
                    Map.of(
                            P99,
                            Objects.requireNonNull(beside.figures().get(P99)),
                            Metric.USUAL_P99,
                            Objects.requireNonNull(alone.figures().get(P99))));
        };
    }

    static Scenario giveUp() {
        Function<String, Load> load = path -> Arrivals.goodput(
                400, Duration.ofSeconds(2), 2, sleep(path, 100), Duration.ofSeconds(1), path.endsWith("impatient"));
        Contender limited =
                contender(Variants.OFFLOAD, "/offload/impatient", load).named("offload-max-queue-wait");
        return new Scenario(
                "give-up",
                "20 threads, a 100 ms handler, 400 arrivals a second and clients that leave after 1 s. Counted after"
                        + " 2 s, when the queue stands. The limit is 200 a second; max-queue-wait is 500 ms.",
                RATE,
                Stream.concat(Stream.of(limited), twentyThreads(load)).toList(),
                Stream.of("offload", limited.name())
                        .flatMap(ours -> Stream.of(
                                Target.rateAtLeast(170, ours),
                                Target.atLeast(
                                        3,
                                        RATE.label + ": " + ours + " / the best peer",
                                        samples -> samples.median(ours, RATE)
                                                / Math.max(
                                                        samples.median("reactor", RATE),
                                                        samples.median("spring-20", RATE)))))
                        .toList());
    }

    static Scenario firstRow(Body.Format format) {
        Function<String, Load> load =
                prefix -> new Sequence(Request.get(prefix + "/slow-rows", Body.rows(2, format)), 2, FIRST_ROW);
        return new Scenario(
                "first-row-" + format.name().toLowerCase(Locale.ROOT),
                "A Flux as %s that blocks for %d ms before its second row. The slower of two requests."
                        .formatted(format.mediaType, Work.ROW_GAP_MILLIS),
                FIRST_ROW,
                List.of(
                        Contender.waiting(Variants.OFFLOAD, load.apply("/offload"), load.apply("/offload")),
                        Contender.waiting(Variants.REACTOR, load.apply("/reactor"), load.apply("/reactor"))),
                List.of(Target.atMost(
                        0.05,
                        "Wait for the first row / gap before the second: offload",
                        samples -> samples.median("offload", FIRST_ROW) / Work.ROW_GAP_MILLIS)));
    }

    static Scenario fanOut() {
        int millis = 300;
        Function<String, Load> load = path -> Arrivals.latency(20, 2, sleep(path, millis), sleep(path, millis), 0, P95);
        return new Scenario(
                "fan-out",
                "Two 300 ms calls side by side on Tomcat, 20 arrivals a second. With two cores or fewer,"
                        + " CompletableFuture starts a thread for each call instead of using the common pool.",
                P95,
                List.of(
                        contender(Variants.TOMCAT_OFFLOAD, "/offload", load).named("offload"),
                        contender(Variants.TOMCAT, "/common", load).named("common-pool"),
                        contender(Variants.TOMCAT, "/pool", load).named("pool-of-400")),
                List.of(Target.atMost(
                        1.1, "p95 / one call: offload", samples -> samples.median("offload", P95) / millis)));
    }

    static Scenario afterClient() {
        return new Scenario(
                "after-client",
                "50 users; a WebClient call to a 200 ms backend, then 100 ms of blocking. The limit is 166.7 a second.",
                RATE,
                List.of(
                        afterClient(Variants.OFFLOAD, "/offload"),
                        afterClient(Variants.REACTOR, "/reactor"),
                        afterClient(Variants.CEILING, "/plain").named("on-the-loops")),
                List.of(Target.atLeast(
                        0.95,
                        RATE.label + ": offload / the limit",
                        samples -> samples.median("offload", RATE) * 0.3 / 50)));
    }

    private static Contender afterClient(Variant variant, String prefix) {
        IntFunction<Load> load = millis -> (port, round) -> {
            int backend = round.lab().server(Variants.BACKEND).port();
            Request request = Request.get(prefix + "/after-client?port=" + backend + "&ms=" + millis);
            return new Users(request, 50, 0.3, 0.6, 1.8).apply(port, round);
        };
        return Contender.waiting(variant, load.apply(100), load.apply(0)).needing(Variants.BACKEND);
    }

    private static Stream<Contender> twentyThreads(Function<String, Load> load) {
        return Stream.of(
                contender(Variants.OFFLOAD, "/offload/twenty", load),
                contender(Variants.REACTOR, "/reactor/twenty", load),
                contender(Variants.SPRING_20, "/plain/sleep", load));
    }

    private static Contender contender(Variant variant, String path, Function<String, Load> load) {
        return Contender.waiting(variant, load.apply(path), Users.flatOut(sleep(path, 0), 16));
    }

    private static Request sleep(String path, int millis) {
        return Request.get(path + "?ms=" + millis);
    }
}
