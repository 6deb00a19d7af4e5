package dev.offload.benchmarks.harness;

import java.util.Map;

/** Requests to one server for one round. Throws if an answer is wrong. */
interface Load {

    Result apply(int port, Round round) throws Exception;

    /** {@code answers} counts the whole load, also what came before and after the figures' window. */
    record Result(long answers, Map<Metric, Double> figures) {}
}
