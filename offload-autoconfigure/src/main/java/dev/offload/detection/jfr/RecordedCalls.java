package dev.offload.detection.jfr;

import dev.offload.detection.findings.BlockingCall;
import dev.offload.detection.findings.BlockingCall.Frame;
import dev.offload.detection.findings.JdbcConnections;
import dev.offload.detection.findings.Libraries;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import jdk.jfr.consumer.RecordedClass;
import jdk.jfr.consumer.RecordedClassLoader;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedFrame;
import jdk.jfr.consumer.RecordedMethod;

/** Turns an event of a non-blocking thread into a blocking call, unless it only looks like one. */
final class RecordedCalls {

    /** They use their sockets in non-blocking mode, which an event does not show. */
    private static final List<String> NON_BLOCKING_SOCKETS = List.of(
            "jdk.internal.net.http.",
            "org.apache.tomcat.util.net.",
            "org.eclipse.jetty.io.",
            "org.xnio.",
            "org.apache.hc.core5.reactor.",
            "org.apache.http.impl.nio.",
            "org.apache.http.nio.");

    private RecordedCalls() {}

    /** The event must have a stack. */
    static boolean isBlocking(RecordedEvent event) {
        BlockingEvent kind = BlockingEvent.of(event);
        List<RecordedFrame> frames = event.getStackTrace().getFrames();
        return kind != null && !frames.isEmpty() && !isNettysOwn(frames) && blocks(kind, event, frames);
    }

    static BlockingCall describe(RecordedEvent event) {
        BlockingEvent kind = Objects.requireNonNull(BlockingEvent.of(event));
        List<Frame> stack = new ArrayList<>();
        if (kind == BlockingEvent.CONNECTION) {
            // The stack starts at the caller of the traced method.
            stack.add(describe(event.getValue("method"), -1));
        }
        event.getStackTrace().getFrames().stream()
                // An exception's stack starts in its constructors.
                .dropWhile(frame ->
                        kind == BlockingEvent.REFUSAL && isJdk(frame.getMethod().getType()))
                .forEach(frame -> stack.add(describe(frame.getMethod(), frame.getLineNumber())));
        String thread = event.getThread().getJavaName();
        return BlockingCall.of(kind.operation, thread, stack, event.getStartTime(), event.getDuration());
    }

    /** Its non-blocking I/O and its waits for work. A wait for one of its futures is the caller's. */
    private static boolean isNettysOwn(List<RecordedFrame> frames) {
        return frames.stream()
                .map(frame -> frame.getMethod().getType())
                .dropWhile(RecordedCalls::isJdk)
                .limit(1)
                .map(RecordedClass::getName)
                .anyMatch(caller -> caller.contains("io.netty.") && !caller.endsWith("Promise"));
    }

    private static boolean blocks(BlockingEvent kind, RecordedEvent event, List<RecordedFrame> frames) {
        return switch (kind) {
            case MONITOR_ENTER, MONITOR_WAIT -> !guardsClassLoading(event.getClass("monitorClass"));
            case SOCKET_READ, SOCKET_WRITE ->
                frames.stream()
                        .map(frame -> frame.getMethod().getType().getName())
                        .dropWhile(type -> type.startsWith("sun.nio.") || type.startsWith("java.nio."))
                        .limit(1)
                        .noneMatch(caller -> NON_BLOCKING_SOCKETS.stream().anyMatch(caller::startsWith));
            // Another recording may trace other methods.
            case CONNECTION -> takesConnection(event.getValue("method"));
            case REFUSAL -> isRefusedBlock(event);
            case SLEEP, PARK, FILE_READ, FILE_WRITE -> true;
        };
    }

    /** The class rules out an exception that wraps Reactor's and repeats its message. */
    private static boolean isRefusedBlock(RecordedEvent event) {
        return event.getClass("thrownClass").getName().equals(IllegalStateException.class.getName())
                && Libraries.isRefusalToBlock(event.getString("message"));
    }

    /** The JVM takes these with no frame of its own. A class's initialisation lock is an array of int. */
    private static boolean guardsClassLoading(RecordedClass monitor) {
        return monitor.getName().equals("[I") || monitor.getName().endsWith("ClassLoader");
    }

    private static boolean takesConnection(RecordedMethod method) {
        return JdbcConnections.isTakenBy(describe(method, -1).element());
    }

    private static Frame describe(RecordedMethod method, int line) {
        String type = method.getType().getName();
        return new Frame(
                new StackTraceElement(type, method.getName(), sourceFile(type), line),
                isJdk(method.getType()),
                method.isHidden());
    }

    /** An event lacks the file's name, so this takes it to be the outermost class's. */
    private static String sourceFile(String type) {
        int start = type.lastIndexOf('.') + 1;
        int nested = type.indexOf('$', start + 1);
        return type.substring(start, nested < 0 ? type.length() : nested) + ".java";
    }

    private static boolean isJdk(RecordedClass type) {
        RecordedClassLoader loader = type.getClassLoader();
        return loader == null || loader.getType() == null || "platform".equals(loader.getName());
    }
}
