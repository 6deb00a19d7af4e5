package dev.offload.benchmarks.soak;

/** What the client saw of a request. */
enum Outcome {
    /** A 200 with the right body. */
    ANSWERED,
    /** The error that the handler was asked for: a 409, or a stream that broke off. */
    FAILED,
    REJECTED,
    ABANDONED
}
