package dev.offload.benchmarks.soak;

/** What the server can see happen to a request. None may happen twice to the same one. */
enum Event {
    ARRIVED,
    STARTED,
    STREAM_OPENED,
    STREAM_CLOSED,
    COMPLETED,
    FAILED,
    REJECTED,
    CANCELLED,
    /** Seen directly below {@code Offload.call}, where each call is accounted for. */
    CALLED,
    RETURNED,
    /** One of the others did happen twice. */
    REPEATED;

    @SuppressWarnings("EnumOrdinal") // Server and client run the same build.
    int bit() {
        return 1 << ordinal();
    }
}
