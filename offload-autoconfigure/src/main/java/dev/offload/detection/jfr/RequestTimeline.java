package dev.offload.detection.jfr;

import dev.offload.offloading.context.RequestInfo;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReferenceArray;
import jdk.jfr.Enabled;
import jdk.jfr.Event;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;
import jdk.jfr.consumer.RecordedEvent;
import org.jspecify.annotations.Nullable;

/**
 * Tells which request a loop was working for when it made a call. The stack of work that a handler has deferred does not
 * show the handler, so each loop records when it turns to another request, and the reader replays that.
 */
final class RequestTimeline {

    /** The switches that can wait to be read. An older one counts as a switch to no request. */
    private static final int CAPACITY = 32_768;

    private static final String SWITCH = "dev.offload.RequestSwitch";
    private static final long NO_REQUEST = -1;

    @Name(SWITCH)
    @Label("Request Switch")
    @Enabled(false)
    @StackTrace(false)
    static final class SwitchEvent extends Event {
        long sequence = NO_REQUEST;
    }

    private record Switch(long sequence, RequestInfo request) {}

    private final AtomicLong sequences = new AtomicLong();
    private final AtomicReferenceArray<@Nullable Switch> unread = new AtomicReferenceArray<>(CAPACITY);

    @SuppressWarnings("ThreadLocalUsage") // The JVM has one timeline at a time, and a new one must start afresh.
    private final ThreadLocal<@Nullable RequestInfo> recorded = new ThreadLocal<>();

    /** The reader's: one entry for each loop that is inside a request. */
    private final Map<Long, RequestInfo> replayed = new HashMap<>();

    /** Runs on a loop, with the request that it is working for. */
    void record(@Nullable RequestInfo request) {
        // The handler is looked up later, and is not to blame for what the filters did before it was chosen.
        RequestInfo dispatched = request != null && request.isDispatched() ? request : null;
        if (dispatched == recorded.get()) {
            return;
        }
        recorded.set(dispatched);
        SwitchEvent event = new SwitchEvent();
        if (dispatched != null) {
            event.sequence = sequences.getAndIncrement();
            unread.set(slot(event.sequence), new Switch(event.sequence, dispatched));
        }
        event.commit();
    }

    static boolean isSwitch(RecordedEvent event) {
        return event.getEventType().getName().equals(SWITCH);
    }

    /** Takes each thread's switches in the order in which they happened. */
    void replay(RecordedEvent event) {
        long thread = event.getThread().getJavaThreadId();
        long sequence = event.getLong("sequence");
        Switch found = sequence == NO_REQUEST ? null : unread.get(slot(sequence));
        if (found != null && found.sequence() == sequence) {
            unread.compareAndSet(slot(sequence), found, null);
            replayed.put(thread, found.request());
        } else {
            replayed.remove(thread);
        }
    }

    /** The request of the event's thread, as of the last switch that was replayed. */
    @Nullable
    RequestInfo requestOf(RecordedEvent event) {
        return replayed.get(event.getThread().getJavaThreadId());
    }

    private static int slot(long sequence) {
        return (int) (sequence % CAPACITY);
    }
}
