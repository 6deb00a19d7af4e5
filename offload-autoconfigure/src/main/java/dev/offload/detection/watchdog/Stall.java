package dev.offload.detection.watchdog;

import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The inquiry into one heartbeat that is late. It becomes a stall if the wait reaches the threshold. */
final class Stall {

    final Thread thread;
    final String group;
    final Heartbeat heartbeat;

    /** The name under which the log has reported this stall, if it has. */
    @Nullable
    String loggedAs;

    private final Timing timing;
    private final Sampler sampler;
    private final Evidence evidence;
    private volatile Verdict verdict = Verdict.PAUSE;

    // On the heartbeat's clock, which stands still while the process does.
    private long sampledAt;
    private long nextSampleAt;
    private long cpuTime = -1;

    Stall(Thread thread, String group, Heartbeat heartbeat, Timing timing, Sampler sampler) {
        this.thread = thread;
        this.group = group;
        this.heartbeat = heartbeat;
        this.timing = timing;
        this.sampler = sampler;
        evidence = new Evidence(timing.threshold());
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
        Sample sample = sampler.sample(thread, cpu * 2 > elapsed);
        // Once the heartbeat is answered, the stack is that of whatever came next.
        if (sample != null && !heartbeat.isAnswered()) {
            evidence.add(sample, elapsed, Math.max(0, age - nextSampleAt), cpu);
            judge(false);
        }
        cpuTime = cpuNow;
        sampledAt = age;
        nextSampleAt = age + timing.sampleInterval(age);
    }

    void conclude() {
        judge(true);
    }

    Verdict verdict() {
        return verdict;
    }

    WatchdogReport.InProgress report() {
        Verdict current = verdict;
        long millis = TimeUnit.NANOSECONDS.toMillis(heartbeat.stallLength(System.nanoTime()));
        return new WatchdogReport.InProgress(
                current.culprit(), current.cause().tag(), group, millis, current.location(), current.stack());
    }

    /** What the log has warned of must be in the meter too, whatever the rest of the stall is. */
    private void judge(boolean ended) {
        Verdict next = evidence.verdict(ended);
        if (next.warn() || !verdict.warn()) {
            verdict = next;
        }
    }

    boolean hasReachedThreshold(long now) {
        return heartbeat.waited(now) >= timing.threshold();
    }
}
