package dev.offload.detection.blockhound;

/** Flight Recorder's column, as this JVM lacks BlockHound's flag. */
class FlightRecorderTableIT extends DetectorTable {

    @Override
    String expectedCall(Row row) {
        return row.flightRecorder();
    }
}
