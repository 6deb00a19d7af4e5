package dev.offload.soak;

import static dev.offload.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.offload.soak.Ledger.Event;
import dev.offload.soak.Traffic.Outcome;
import dev.offload.soak.Traffic.Result;
import dev.offload.support.App;
import dev.offload.support.BufferAudit;
import dev.offload.support.Gate;
import dev.offload.support.Meters;
import dev.offload.support.Nio;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.netty.http.HttpProtocol;

/**
 * Overload, a hung backend, late bodies, slow readers, errors and clients that leave, all at once. It holds the client's
 * record, the server's and the meters against one another. {@code -Dsoak.rounds} makes it longer.
 */
class SoakIT {
    private static final int ROUNDS = Integer.getInteger("soak.rounds", 2);
    private static final int EXTRA_ROUNDS = 6;
    private static final int REQUESTS = 500;
    private static final int HUNG_CALLERS = 250;
    private static final int IN_FLIGHT = 64;
    private static final Duration TIME_TO_REST = Duration.ofSeconds(5);
    private static final long HEAP_SLACK = 16 << 20;

    private static final String CANCELLATIONS = "offload.task.cancellations";
    private static final String REJECTIONS = "offload.task.rejections";

    private final Map<Outcome, Long> client = new EnumMap<>(Outcome.class);
    private final Map<Event, Long> server = new EnumMap<>(Event.class);
    private App app;
    private Ledger ledger;

    @ParameterizedTest
    @ValueSource(strings = {"default", "NIO"})
    void countsAddUpAndNothingIsLeftBehind(String transport) {
        List<Class<?>> components =
                new ArrayList<>(List.of(Ledger.class, Handlers.Healthy.class, Handlers.Overloaded.class));
        if (transport.equals("NIO")) {
            components.add(Nio.class);
        }
        app = App.webFlux(components.toArray(Class<?>[]::new))
                .properties(
                        "server.http2.enabled=true",
                        "offload.schedulers.small.max-concurrency=3",
                        "offload.schedulers.small.queue-capacity=12",
                        "offload.schedulers.small.max-queue-wait=100ms",
                        "offload.schedulers.direct.max-concurrency=1",
                        "offload.schedulers.direct.queue-capacity=2")
                .start();
        ledger = app.bean(Ledger.class);
        List<Long> heap = new ArrayList<>();
        try (App running = app;
                BufferAudit buffers = new BufferAudit()) {
            // On a busy machine the client may send too slowly to fill a queue in the first rounds.
            for (int round = 0; round < ROUNDS || (round < ROUNDS + EXTRA_ROUNDS && kinds().contains(0.0)); round++) {
                runRound(round * (REQUESTS + HUNG_CALLERS), round % 2 == 0 ? HttpProtocol.HTTP11 : HttpProtocol.H2C);
                buffers.assertEachBufferWasReleasedOnce();
                heap.add(
                        ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed());
            }
            System.out.printf(
                    "%s transport: client %s, server %s, heap in MB %s%n",
                    transport,
                    client,
                    server,
                    heap.stream().map(bytes -> bytes >> 20).toList());
            assertThat(kinds()).as("each kind of cancellation and rejection").doesNotContain(0.0);
        }
        assertThat(heap.get(ROUNDS - 1)).as("the heap").isLessThan(heap.get(ROUNDS / 3) + HEAP_SLACK);
    }

    private List<Double> kinds() {
        return List.of(
                Meters.read(app, CANCELLATIONS, "state", "queued"),
                Meters.read(app, CANCELLATIONS, "state", "running"),
                Meters.read(app, REJECTIONS, "reason", "queue_full"),
                Meters.read(app, REJECTIONS, "reason", "wait_exceeded"));
    }

    private void runRound(int firstId, HttpProtocol protocol) {
        List<Result> results;
        long startedWhileHung;
        Handlers.backend = new Gate();
        try (Gate hung = Handlers.backend;
                Traffic traffic = new Traffic(app, protocol)) {
            Disposable hungCallers = Flux.range(firstId + REQUESTS, HUNG_CALLERS)
                    .flatMap(traffic::hung, HUNG_CALLERS)
                    .subscribe();
            eventually(() -> assertThat(ledger.count(Event.STARTED) + Meters.read(app, "offload.scheduler.queued"))
                    .isEqualTo(HUNG_CALLERS));
            startedWhileHung = ledger.count(Event.STARTED);

            results = Flux.range(firstId, REQUESTS)
                    .flatMap(traffic::any, IN_FLIGHT)
                    .collectList()
                    .block();

            hungCallers.dispose();
            Meters.await(app, 0, "offload.scheduler.queued");
        }
        await().atMost(TIME_TO_REST).untilAsserted(this::assertAtRest);

        assertThat(results)
                .filteredOn(result -> result.outcome() == Outcome.WRONG)
                .isEmpty();
        results.forEach(this::assertBothSidesAgree);
        assertThat(Flux.range(firstId + REQUESTS, HUNG_CALLERS)
                        .toStream()
                        .filter(id -> ledger.of(id).contains(Event.STARTED)))
                .as("hung callers that ran, as those that left the queue must not")
                .hasSize((int) startedWhileHung);
        results.forEach(result -> client.merge(result.outcome(), 1L, Long::sum));
        for (Event event : Event.values()) {
            server.merge(event, ledger.count(event), Long::sum);
        }
        client.merge(Outcome.ABANDONED, (long) HUNG_CALLERS, Long::sum);
        ledger.clear();
        eventually(this::assertMetersAgree);
    }

    private void assertAtRest() {
        assertThat(Meters.read(app, "offload.scheduler.active"))
                .as("busy threads")
                .isZero();
        assertThat(Meters.read(app, "offload.task.oldest.age"))
                .as("the oldest task's age")
                .isZero();
        assertThat(ledger.count(Event.ENDED)).as("ended requests").isEqualTo(ledger.count(Event.ARRIVED));
        assertThat(ledger.count(Event.STREAM_CLOSED)).as("closed streams").isEqualTo(ledger.count(Event.STREAM_OPENED));
    }

    private void assertBothSidesAgree(Result result) {
        List<Event> events = ledger.of(result.id());
        var seen = assertThat(events).as("%s", result).doesNotHaveDuplicates();
        switch (result.outcome()) {
            case ANSWERED, FAILED -> seen.contains(Event.STARTED).doesNotContain(Event.REJECTED);
            case REJECTED -> seen.contains(Event.REJECTED).doesNotContain(Event.STARTED);
            default -> seen.matches(all -> !all.containsAll(List.of(Event.STARTED, Event.REJECTED)));
        }
    }

    private void assertMetersAgree() {
        assertThat(Meters.read(app, REJECTIONS)).as("rejections").isEqualTo(total(Event.REJECTED));
        assertThat(total(Event.RETURNED)
                        + Meters.read(app, REJECTIONS, "scheduler", "direct")
                        + Meters.read(app, CANCELLATIONS, "scheduler", "direct"))
                .as("the ends of Offload.call")
                .isEqualTo(total(Event.CALLED));
        assertThat(Meters.read(app, CANCELLATIONS))
                .as("cancellations")
                .isLessThanOrEqualTo(client.get(Outcome.ABANDONED));
        assertThat(Meters.read(app, CANCELLATIONS, "state", "queued"))
                .as("cancellations in the queue")
                .isLessThanOrEqualTo(total(Event.ARRIVED) - total(Event.STARTED) - total(Event.REJECTED));
    }

    private double total(Event event) {
        return server.get(event);
    }
}
