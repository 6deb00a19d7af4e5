package dev.offload.detection.jfr;

import static java.util.stream.Collectors.toSet;

import dev.offload.util.LiveThreads;
import java.util.Set;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedStackTrace;
import jdk.jfr.consumer.RecordedThread;
import reactor.core.scheduler.Schedulers;

/** Tells whether an event comes from a Netty loop or one of Reactor's non-blocking threads. */
final class NonBlockingThreads {

    /** A loop's own {@code run} is within this many frames of its thread's. */
    private static final int OUTERMOST_FRAMES = 7;

    // An event has only the id of its thread, which may have ended by the time that the event is read.
    private Set<Long> before = Set.of();
    private Set<Long> now = Set.of();

    /** Call between taking the events and reading them, or a thread that has just started is missed. */
    void scan() {
        before = now;
        now = LiveThreads.all().stream()
                .filter(Schedulers::isNonBlockingThread)
                .map(Thread::threadId)
                .collect(toSet());
    }

    boolean recorded(RecordedEvent event) {
        RecordedThread thread = event.getThread();
        RecordedStackTrace stack = event.getStackTrace();
        if (thread == null || stack == null) {
            return false;
        }
        return now.contains(thread.getJavaThreadId()) || before.contains(thread.getJavaThreadId()) || isLoop(stack);
    }

    private static boolean isLoop(RecordedStackTrace stack) {
        return !stack.isTruncated()
                && stack.getFrames().reversed().stream()
                        .limit(OUTERMOST_FRAMES)
                        .anyMatch(frame -> frame.getMethod().getType().getName().contains("io.netty.channel."));
    }
}
