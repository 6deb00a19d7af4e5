package dev.offload.test;

import static java.util.stream.Collectors.joining;

import dev.offload.detection.findings.Culprit;
import dev.offload.detection.findings.DetectedCall;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The blocking calls that count against one test: the first at each line, for each handler. */
final class TestFindings {

    /** Flight Recorder computes an event's time from a tick counter, which drifts a little from the system's clock. */
    private static final Duration CLOCK_DRIFT = Duration.ofMillis(5);

    private final Instant start = Instant.now().minus(CLOCK_DRIFT);
    private final Map<String, DetectedCall> calls = new ConcurrentHashMap<>();

    /** Ignores a call that began before the test, as Flight Recorder reports a call some time after it has ended. */
    void add(DetectedCall call) {
        if (!call.time().isBefore(start) && call.byApplication()) {
            calls.putIfAbsent(call.culprit().handler() + " " + call.culprit(), call);
        }
    }

    /** The message's first line names the handlers, as a build's summary may show no more. */
    void assertNone() {
        List<DetectedCall> found = calls.values().stream()
                .sorted(Comparator.comparing(DetectedCall::time))
                .toList();
        if (!found.isEmpty()) {
            throw new AssertionError("An event loop was blocked during this test, by "
                    + found.stream()
                            .map(call -> name(call.culprit()))
                            .distinct()
                            .collect(joining(", "))
                    + ".\n\n"
                    + found.stream().map(DetectedCall::warning).collect(joining("\n\n"))
                    + "\n\nIf this test blocks a loop on purpose, annotate it with @AllowBlocking.");
        }
    }

    private static String name(Culprit culprit) {
        return culprit.handler().equals(Culprit.UNKNOWN) ? culprit.toString() : culprit.handler();
    }
}
