package dev.offload.metrics;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.TimeGauge;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/** Every meter's name, description and tag keys. The builders take the tags' values, in the order of the keys. */
enum OffloadMeter {
    LOOP_LAG("offload.eventloop.lag", "How long a task waits for an event loop", "group"),
    LOOP_STALLS("offload.eventloop.stalls", "Stalls of an event loop that have ended", "group", "cause", "culprit"),
    LOOP_STALL_AGE("offload.eventloop.stall.age", "Age of the longest stall in progress", "group"),
    LOOP_BLOCKED(
            "offload.eventloop.blocked", "Estimated time that event loops spent blocked", "group", "cause", "handler"),
    ACTIVE("offload.scheduler.active", "Tasks that are running", "scheduler"),
    LIMIT("offload.scheduler.limit", "Tasks that may run at once", "scheduler"),
    QUEUED("offload.scheduler.queued", "Tasks that are waiting for a thread", "scheduler"),
    QUEUE_CAPACITY("offload.scheduler.queue.capacity", "Tasks that may wait for a thread", "scheduler"),
    TASK_WAIT("offload.task.wait", "How long a call waited for a thread", "scheduler"),
    TASK_EXECUTION("offload.task.execution", "How long a task held a thread", "scheduler", "operation"),
    TASK_OLDEST_AGE("offload.task.oldest.age", "Age of the oldest queued or running task", "scheduler", "state"),
    TASK_REJECTIONS("offload.task.rejections", "Calls that a scheduler refused", "scheduler", "reason"),
    TASK_CANCELLATIONS("offload.task.cancellations", "Calls whose caller gave up", "scheduler", "state"),
    BLOCKHOUND_FINDINGS(
            "offload.blockhound.findings",
            "Blocking calls that BlockHound or Flight Recorder caught",
            "call",
            "culprit");

    final String meterName;
    private final String description;

    @SuppressWarnings("ImmutableEnumChecker") // List.of
    final List<String> tagKeys;

    OffloadMeter(String meterName, String description, String... tagKeys) {
        this.meterName = meterName;
        this.description = description;
        this.tagKeys = List.of(tagKeys);
    }

    Timer.Builder timer(String... values) {
        return Timer.builder(meterName).description(description).tags(tags(values));
    }

    /** A timer whose buckets are the same in every instance, so that a fleet's series add up. */
    Timer.Builder histogram(String... values) {
        return timer(values)
                .serviceLevelObjectives(LongStream.of(1, 5, 10, 25, 50, 100, 250, 500, 1_000, 2_500, 10_000, 30_000)
                        .mapToObj(Duration::ofMillis)
                        .toArray(Duration[]::new));
    }

    Counter.Builder counter(String... values) {
        return Counter.builder(meterName).description(description).tags(tags(values));
    }

    Gauge.Builder<Supplier<Number>> gauge(Supplier<Number> value, String... values) {
        return Gauge.builder(meterName, value).description(description).tags(tags(values));
    }

    TimeGauge.Builder<Supplier<Number>> timeGauge(Supplier<Number> nanos, String... values) {
        return TimeGauge.builder(meterName, nanos, TimeUnit.NANOSECONDS)
                .description(description)
                .tags(tags(values));
    }

    private Tags tags(String... values) {
        Tags tags = Tags.empty();
        for (int i = 0; i < tagKeys.size(); i++) {
            tags = tags.and(tagKeys.get(i), values[i]);
        }
        return tags;
    }
}
