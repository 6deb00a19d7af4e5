package dev.offload.detection.jfr;

import dev.offload.detection.findings.BlockingCall;
import dev.offload.detection.findings.Receivers;
import dev.offload.offloading.context.ServedRequests;
import dev.offload.util.DaemonThreads;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import jdk.jfr.Recording;
import jdk.jfr.RecordingState;
import jdk.jfr.consumer.RecordedEvent;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Records the JVM's blocking calls, and each second delivers those that non-blocking threads made. */
final class CallRecorder implements AutoCloseable {

    private static final Logger log = LoggerFactory.getLogger(CallRecorder.class);

    private static final long INTERVAL_MILLIS = 1_000;
    private static final Duration MAX_AGE = Duration.ofSeconds(30);
    private static final long MAX_BYTES = 100L << 20;

    final Receivers receivers = new Receivers();

    private final Recording recording;
    private final RecordingReader reader;
    private final NonBlockingThreads threads = new NonBlockingThreads();
    private final RequestTimeline requests = new RequestTimeline();
    private final ScheduledExecutorService timer;
    private final @Nullable String depthNote;

    private volatile @Nullable String failure;

    private CallRecorder(Recording recording, @Nullable String depthNote) {
        this.recording = recording;
        this.depthNote = depthNote;
        reader = new RecordingReader(recording.getStartTime());
        timer = Executors.newSingleThreadScheduledExecutor(DaemonThreads.named("offload-flight-recorder"));
    }

    @SuppressWarnings("FutureReturnValueIgnored") // tryDeliver reports its own failures.
    static CallRecorder start() {
        String depthNote = StackDepth.raise();
        Recording recording = new Recording();
        try {
            recording.setName("Offload");
            recording.setMaxAge(MAX_AGE);
            recording.setMaxSize(MAX_BYTES);
            BlockingEvent.enableAll(recording);
            recording.enable(RequestTimeline.SwitchEvent.class);
            recording.start();
        } catch (RuntimeException e) {
            recording.close();
            throw e;
        }
        CallRecorder recorder = new CallRecorder(recording, depthNote);
        ServedRequests.observe(recorder.requests::record);
        recorder.timer.scheduleWithFixedDelay(recorder::tryDeliver, 0, INTERVAL_MILLIS, TimeUnit.MILLISECONDS);
        return recorder;
    }

    /**
     * Delivers the calls that have ended since the last time, on the calling thread.
     *
     * @throws IllegalStateException if the recording cannot be read
     */
    synchronized void deliver() {
        if (recording.getState() != RecordingState.RUNNING) {
            throw new IllegalStateException("Flight Recorder's recording 'Offload' has been stopped.");
        }
        for (RecordedEvent event : readLoopEvents()) {
            if (RequestTimeline.isSwitch(event)) {
                requests.replay(event);
            } else {
                // As under BlockHound, the receivers run with the call's request on their thread.
                BlockingCall call = RecordedCalls.describe(event);
                ServedRequests.replay(requests.requestOf(event), () -> receivers.deliver(call));
            }
        }
    }

    /** The new switches and blocking calls, in the order in which they began. */
    private List<RecordedEvent> readLoopEvents() {
        List<RecordedEvent> events = new ArrayList<>();
        try {
            reader.readNew(threads::scan, event -> {
                if (RequestTimeline.isSwitch(event) || (threads.recorded(event) && RecordedCalls.isBlocking(event))) {
                    events.add(event);
                }
            });
        } catch (IOException e) {
            throw new IllegalStateException("Flight Recorder's recording cannot be read (" + e + ").", e);
        }
        events.sort(Comparator.comparing(RecordedEvent::getStartTime));
        return events;
    }

    /** As {@link #deliver()}, but a failure becomes a note. */
    synchronized void tryDeliver() {
        try {
            deliver();
        } catch (RuntimeException e) {
            // When the JVM exits, Flight Recorder's shutdown hook stops the recording before the contexts close.
            if (failure == null && recording.getState() == RecordingState.RUNNING) {
                log.warn("Some blocking calls are not reported. Further failures are not logged.", e);
            }
            failure = "Some blocking calls were not reported. " + e.getMessage();
        }
    }

    List<String> notes() {
        return Stream.concat(Stream.ofNullable(depthNote), Stream.ofNullable(failure))
                .toList();
    }

    @Override
    public synchronized void close() {
        ServedRequests.observe(null);
        timer.shutdown();
        recording.close();
    }
}
