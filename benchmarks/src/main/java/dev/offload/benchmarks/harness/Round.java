package dev.offload.benchmarks.harness;

/** One turn of each contender. Its number seeds whatever is random, so all of them get the same arrivals. */
record Round(Lab lab, int number) {

    boolean quick() {
        return lab.options.quick;
    }

    /** How long to measure, in nanoseconds. */
    long window(double seconds) {
        return (long) (1e9 * (quick() ? Math.min(seconds / 2, 1) : seconds * lab.options.stretch));
    }
}
