package dev.offload.detection.findings;

import java.util.List;
import java.util.Optional;

/**
 * A component that every handler calls, such as a log appender. If it blocks, moving one handler helps nothing.
 *
 * @param type the name of the component's class
 */
record Infrastructure(String type, String fix) {

    private static final List<Family> FAMILIES = List.of(
            new Family(
                    List.of("ch.qos.logback.", "org.apache.logging.log4j.core.", "java.util.logging."),
                    "Put the appender behind an asynchronous one that never waits, such as Logback's AsyncAppender with"
                            + " neverBlock."),
            new Family(
                    List.of("io.opentelemetry.sdk.trace.export.", "io.opentelemetry.exporter.", "zipkin2.reporter."),
                    "Export spans in the background, with a BatchSpanProcessor or an AsyncReporter."),
            new Family(
                    List.of("io.micrometer.core.instrument.MeterRegistry", "io.prometheus."),
                    "Register meters at start-up, and keep the number of their tag values low."),
            new Family(List.of("java.lang.System$Out"), "Write to a logger with an asynchronous appender instead."));

    /** {@code called} is the top of a stack: what the application's code has called. */
    static Optional<Infrastructure> in(List<StackTraceElement> called) {
        return FAMILIES.stream()
                .flatMap(family -> family.classIn(called).map(type -> new Infrastructure(type, family.fix())).stream())
                .findFirst();
    }

    static boolean isAppender(StackTraceElement frame) {
        return frame.getClassName().endsWith("Appender");
    }

    private record Family(List<String> prefixes, String fix) {

        /** An appender is what the user configures, so it says more than the stream that it writes to. */
        Optional<String> classIn(List<StackTraceElement> frames) {
            return frames.stream()
                    .filter(frame -> Libraries.isIn(frame, prefixes))
                    .findFirst()
                    .map(own -> frames.stream()
                            .filter(Infrastructure::isAppender)
                            .findFirst()
                            .orElse(own))
                    .map(StackTraceElement::getClassName);
        }
    }
}
