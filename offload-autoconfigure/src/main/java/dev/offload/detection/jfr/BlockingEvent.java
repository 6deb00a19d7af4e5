package dev.offload.detection.jfr;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toUnmodifiableMap;

import dev.offload.detection.findings.Allowances;
import dev.offload.detection.findings.BlockingCall;
import dev.offload.detection.findings.JdbcConnections;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import org.jspecify.annotations.Nullable;

/** The events that stand for a blocking call. */
enum BlockingEvent {
    SLEEP("jdk.ThreadSleep", "Thread#sleep"),
    PARK("jdk.ThreadPark", "LockSupport#park"),
    MONITOR_WAIT("jdk.JavaMonitorWait", "Object#wait"),
    MONITOR_ENTER("jdk.JavaMonitorEnter", BlockingCall.SYNCHRONIZED),
    SOCKET_READ("jdk.SocketRead", "SocketInputStream#read"),
    SOCKET_WRITE("jdk.SocketWrite", "SocketOutputStream#write"),
    FILE_READ("jdk.FileRead", "File#read"),
    FILE_WRITE("jdk.FileWrite", "File#write"),
    REFUSAL("jdk.JavaExceptionThrow", BlockingCall.REFUSED_BLOCK),
    CONNECTION("jdk.MethodTrace", "DataSource#getConnection");

    private static final Map<String, BlockingEvent> BY_TYPE =
            Arrays.stream(values()).collect(toUnmodifiableMap(event -> event.type, event -> event));

    private final String type;

    /** The call's name where its stack gives none: Flight Recorder leaves out the frames of most of these methods. */
    final String operation;

    BlockingEvent(String type, String operation) {
        this.type = type;
        this.operation = operation;
    }

    static @Nullable BlockingEvent of(RecordedEvent event) {
        return BY_TYPE.get(event.getEventType().getName());
    }

    static void enableAll(Recording recording) {
        for (BlockingEvent event : values()) {
            recording.enable(event.type).withStackTrace().withThreshold(Duration.ZERO);
        }
        recording.enable(MONITOR_ENTER.type).withThreshold(Allowances.BRIEF_LOCK_WAIT);
        // Without this event, Java 25 gives every exception's event the time at which the JVM started.
        recording.enable("jdk.JavaErrorThrow").withoutStackTrace();
        String methods = JdbcConnections.SOURCES.stream()
                .map(source -> source + "::" + JdbcConnections.METHOD)
                .collect(joining(";"));
        recording.enable(CONNECTION.type).with("filter", methods);
    }
}
