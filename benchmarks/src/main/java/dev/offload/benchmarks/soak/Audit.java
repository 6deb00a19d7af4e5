package dev.offload.benchmarks.soak;

import static dev.offload.benchmarks.soak.Event.ARRIVED;
import static dev.offload.benchmarks.soak.Event.CALLED;
import static dev.offload.benchmarks.soak.Event.REJECTED;
import static dev.offload.benchmarks.soak.Event.STARTED;
import static dev.offload.benchmarks.soak.Event.STREAM_OPENED;

import java.nio.ByteBuffer;
import java.nio.ShortBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Holds the client's record, the server's and the meters against one another, and prints each check. */
final class Audit {

    private static final long HEAP_SLACK_BYTES = 6 << 20;
    private static final String CANCELLATIONS = "offload.task.cancellations";
    private static final String REJECTIONS = "offload.task.rejections";
    private static final String DIRECT = "scheduler=direct";

    private final Traffic traffic;
    private final ShortBuffer events;
    private boolean passed = true;

    Audit(Traffic traffic, byte[] ledger) {
        this.traffic = traffic;
        this.events = ByteBuffer.wrap(ledger).asShortBuffer();
    }

    boolean passed() {
        return passed;
    }

    void requests() {
        for (Outcome outcome : Outcome.values()) {
            System.out.printf("client %-14s %,9d%n", outcome, count(id -> is(id, outcome)));
        }
        for (Event event : Event.values()) {
            System.out.printf("server %-14s %,9d%n", event, count(id -> saw(id, event)));
        }
        none("wrong answers", traffic.wrong);
        never("a request has no outcome", id -> traffic.outcomes[id] == null);
        never("a handler runs twice, or a request ends twice", id -> saw(id, Event.REPEATED));
        never(
                "a request both completes and fails",
                id -> saw(id, Event.COMPLETED) && (saw(id, Event.FAILED) || saw(id, REJECTED)));
        never(
                "a result or an error comes without a handler's start",
                id -> (is(id, Outcome.ANSWERED) || is(id, Outcome.FAILED)) && !saw(id, STARTED));
        never("a rejected request's handler starts", id -> saw(id, REJECTED) && saw(id, STARTED));
        never(
                "client and server disagree on a rejection",
                id -> !is(id, Outcome.ABANDONED) && is(id, Outcome.REJECTED) != saw(id, REJECTED));
        never("a stream is left open", id -> saw(id, STREAM_OPENED) != saw(id, Event.STREAM_CLOSED));
        check(
                "late bodies and departures mid-stream occur",
                traffic.lateBodies > 0 && traffic.leftMidStream > 0,
                traffic.lateBodies + " and " + traffic.leftMidStream);
    }

    void meters(Vitals end) {
        equal("rejections: metered, and seen by the server", end.sum(REJECTIONS), count(id -> saw(id, REJECTED)));
        equal(
                "Offload.call: calls, and results + metered rejections + metered cancellations",
                count(id -> saw(id, CALLED)),
                count(id -> saw(id, Event.RETURNED)) + end.sum(REJECTIONS, DIRECT) + end.sum(CANCELLATIONS, DIRECT));
        // A call that has its thread counts as running, also if it is cancelled while it still waits for its body.
        long queued = end.sum(CANCELLATIONS, "state=queued");
        long running = end.sum(CANCELLATIONS, "state=running");
        long unstarted = count(id -> saw(id, ARRIVED) && !saw(id, STARTED) && !saw(id, REJECTED));
        long abandoned = count(id -> saw(id, ARRIVED) && is(id, Outcome.ABANDONED));
        check(
                "no call that was cancelled in the queue starts",
                queued <= unstarted,
                queued + " of " + unstarted + " unstarted");
        check(
                "only clients that left are metered as cancellations",
                queued + running <= abandoned,
                (queued + running) + " of " + abandoned);
        List<Long> kinds =
                List.of(queued, running, end.sum(REJECTIONS, "queue_full"), end.sum(REJECTIONS, "wait_exceeded"));
        check("both kinds of cancellation and of rejection occur", !kinds.contains(0L), kinds);
        for (String gauge :
                List.of("offload.scheduler.active", "offload.scheduler.queued", "offload.task.oldest.age")) {
            equal(gauge + " returns to zero", end.sum(gauge), 0);
        }
    }

    /** The first third of the readings is warm-up. */
    void vitals(List<Vitals> readings) {
        List<Vitals> steady = readings.subList(readings.size() / 3, readings.size());
        Vitals first = steady.get(0);
        check(
                "the heap is flat, in KB",
                steady.stream().allMatch(each -> each.heapBytes() <= first.heapBytes() + HEAP_SLACK_BYTES),
                steady.stream().map(each -> each.heapBytes() >> 10).toList());
        // Each running call may have one nested call on a thread beyond the limit.
        check(
                "the thread count is flat",
                steady.stream().allMatch(each -> each.threads() <= first.threads() + Traffic.THREADS),
                steady.stream().map(Vitals::threads).toList());
        equal(
                "every request that arrived has ended",
                readings.get(readings.size() - 1).openRequests(),
                0);
    }

    void none(String what, List<String> found) {
        check("no " + what, found.isEmpty(), found.isEmpty() ? 0 : found.size() + ", the first: " + found.get(0));
    }

    private void never(String what, IntPredicate happened) {
        none(
                "case where " + what,
                ids().filter(happened)
                        .mapToObj(id -> "request " + id + " " + traffic.outcomes[id] + " "
                                + Arrays.stream(Event.values())
                                        .filter(event -> saw(id, event))
                                        .toList())
                        .toList());
    }

    private void equal(String what, long left, long right) {
        check(what, left == right, left + " and " + right);
    }

    private void check(String what, boolean holds, Object evidence) {
        passed &= holds;
        System.out.println((holds ? "ok      " : "FAILED  ") + what + ": " + evidence);
    }

    private boolean is(int id, Outcome outcome) {
        return traffic.outcomes[id] == outcome;
    }

    private boolean saw(int id, Event event) {
        return (events.get(id) & event.bit()) != 0;
    }

    private long count(IntPredicate which) {
        return ids().filter(which).count();
    }

    private IntStream ids() {
        return IntStream.range(0, traffic.outcomes.length);
    }
}
