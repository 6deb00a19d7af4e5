package dev.offload.detection.jfr;

import dev.offload.detection.findings.Receivers.Receiver;
import dev.offload.detection.findings.Source;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One context's use of Flight Recorder. The contexts of a JVM share one recording, which ends with the last. */
public final class FlightRecorderSource implements Source {

    private static @Nullable CallRecorder shared;

    private final CallRecorder recorder;
    private final Receiver receiver;

    private FlightRecorderSource(CallRecorder recorder, Receiver receiver) {
        this.recorder = recorder;
        this.receiver = receiver;
    }

    /**
     * Gives {@code receiver} the calls from now on.
     *
     * @throws IllegalStateException if this JVM cannot record
     */
    public static synchronized Source open(Receiver receiver) {
        try {
            if (shared == null) {
                shared = CallRecorder.start();
            } else {
                // What happened before is not this context's.
                shared.deliver();
            }
        } catch (RuntimeException | LinkageError e) {
            throw new IllegalStateException(
                    "Flight Recorder cannot run (" + e + "). It needs the modules jdk.jfr and jdk.management, and a"
                            + " temporary directory that it can write to.",
                    e);
        }
        shared.receivers.add(receiver);
        return new FlightRecorderSource(shared, receiver);
    }

    @Override
    public void flush() {
        recorder.deliver();
    }

    @Override
    public boolean fails() {
        // It learns of a call when that is over.
        return false;
    }

    @Override
    public List<String> notes() {
        return recorder.notes();
    }

    @Override
    public void close() {
        recorder.tryDeliver();
        leave(recorder, receiver);
    }

    private static synchronized void leave(CallRecorder recorder, Receiver receiver) {
        recorder.receivers.remove(receiver);
        if (recorder.receivers.isEmpty()) {
            shared = null;
            recorder.close();
        }
    }
}
