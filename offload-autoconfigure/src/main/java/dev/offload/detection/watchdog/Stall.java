package dev.offload.detection.watchdog;

import dev.offload.detection.findings.Culprit;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The sampling of a loop while one heartbeat is late. It is reported if the wait reaches the threshold. */
final class Stall {

    final Thread thread;
    final String group;
    final Heartbeat heartbeat;

    /** The name under which the log has reported this stall, if it has. */
    @Nullable
    String loggedAs;

    private final Timing timing;
    private final ThreadSampler sampler;
    private final Warmups warmups;
    private final long loadedClasses;
    private final StallClassifier classifier;
    private volatile Classification classification = Classification.PAUSE;

    // Measured in the heartbeat's waiting time, which leaves out pauses of the whole process.
    private long sampledAt;
    private long nextSampleAt;
    private long cpuTime = -1;

    Stall(Thread thread, String group, Heartbeat heartbeat, Timing timing, ThreadSampler sampler, Warmups warmups) {
        this.thread = thread;
        this.group = group;
        this.heartbeat = heartbeat;
        this.timing = timing;
        this.sampler = sampler;
        this.warmups = warmups;
        loadedClasses = sampler.loadedClasses();
        classifier = new StallClassifier(timing.threshold());
        nextSampleAt = timing.period();
        sampledAt = Math.min(heartbeat.waited(System.nanoTime()), nextSampleAt) - timing.sampleInterval(0);
    }

    long untilNextSample(long now) {
        return nextSampleAt - heartbeat.waited(now);
    }

    void sample() {
        long age = heartbeat.waited(System.nanoTime());
        long elapsed = age - sampledAt;
        long cpuNow = sampler.cpuTime(thread);
        long cpu = cpuTime == -1 ? 0 : Math.max(0, cpuNow - cpuTime);
        Sample sample = sampler.sample(thread, cpu * 2 > elapsed, this::mayBeLoading);
        // Once the heartbeat is answered, the stack is that of whatever came next.
        if (sample != null && !heartbeat.isAnswered()) {
            classifier.add(sample, elapsed, Math.max(0, age - nextSampleAt), cpu);
            classify(false);
        }
        cpuTime = cpuNow;
        sampledAt = age;
        nextSampleAt = age + timing.sampleInterval(age);
    }

    private boolean mayBeLoading(Culprit culprit) {
        return !warmups.contains(culprit) || sampler.loadedClasses() != loadedClasses;
    }

    /** The part of the stall that went to the work of {@code sample}, from 0 to 1. */
    double shareOf(Sample sample) {
        return classifier.shareOf(sample);
    }

    Classification classification() {
        return classification;
    }

    WatchdogReport.InProgress report() {
        Classification current = classification;
        long millis = TimeUnit.NANOSECONDS.toMillis(heartbeat.stallLength(System.nanoTime()));
        return new WatchdogReport.InProgress(
                current.handler(),
                current.culprit(),
                current.cause().tag(),
                group,
                millis,
                current.location(),
                current.stack());
    }

    /**
     * The first culprit that is warned of stays the stall's, so that it has one warning and the meter agrees with the
     * log. Only once the loop is stuck can another take its place: the one that it is stuck in.
     */
    void classify(boolean ended) {
        Classification next = classifier.classify(ended);
        if (!classification.warn() || (next.warn() && !ended && sampledAt >= timing.stuckAfter())) {
            classification = next;
        }
    }

    boolean hasReachedThreshold(long now) {
        return heartbeat.waited(now) >= timing.threshold();
    }
}
