package dev.offload.detection.blockhound;

/** Hears of findings on a thread that may block. */
@FunctionalInterface
public interface FindingListener {

    /** {@code times} is the number of calls since this listener last heard of the finding. */
    void found(String call, String culprit, long times);
}
