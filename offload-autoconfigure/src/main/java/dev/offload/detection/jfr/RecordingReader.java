package dev.offload.detection.jfr;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.function.Consumer;
import jdk.jfr.FlightRecorder;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;

/**
 * Reads each of the JVM's recorded events once. It takes snapshots, which end the current chunk at once. A
 * {@code RecordingStream} cannot be asked to catch up, so every test would wait a second or two for it.
 */
final class RecordingReader {

    private Instant readUntil;

    RecordingReader(Instant start) {
        readUntil = start;
    }

    /**
     * Gives {@code action} the events that were committed since the last time, those of other recordings included.
     * {@code afterSnapshot} runs after the last of them happened, and before the first is read.
     */
    void readNew(Runnable afterSnapshot, Consumer<RecordedEvent> action) throws IOException {
        Path file = Files.createTempFile("offload-", ".jfr");
        try {
            if (copyNewChunks(file)) {
                afterSnapshot.run();
                try (RecordingFile events = new RecordingFile(file)) {
                    while (events.hasMoreEvents()) {
                        action.accept(events.readEvent());
                    }
                }
            }
        } finally {
            Files.deleteIfExists(file);
        }
    }

    private boolean copyNewChunks(Path file) throws IOException {
        // The range includes a chunk that ends at its start.
        try (Recording snapshot = FlightRecorder.getFlightRecorder().takeSnapshot();
                InputStream chunks = snapshot.getStream(readUntil.plusNanos(1), null);
                OutputStream out = new FileOutputStream(file.toFile())) {
            if (chunks == null) {
                return false;
            }
            chunks.transferTo(out);
            readUntil = snapshot.getStopTime();
            return true;
        }
    }
}
