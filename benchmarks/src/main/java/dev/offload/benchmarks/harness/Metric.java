package dev.offload.benchmarks.harness;

/** Something that a round measures. */
enum Metric {
    RATE("Answers a second"),
    CPU("Server CPU an answer, µs"),
    P50("p50, ms"),
    P95("p95, ms"),
    P99("p99, ms"),
    USUAL_P99("Usual p99, ms"),
    FIRST_ROW("First row, ms"),
    CALLS("Calls a second"),
    ALLOCATION("Bytes allocated a call"),
    IDLE("Percent of a core"),
    START("Start-up, ms"),
    WARNINGS("Warnings"),
    /** Part of {@link #CPU}. If it is large, the warm-up was too short. */
    COMPILING("JIT, % of a core");

    final String label;

    Metric(String label) {
        this.label = label;
    }
}
