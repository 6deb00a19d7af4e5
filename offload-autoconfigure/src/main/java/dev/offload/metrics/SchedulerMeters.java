package dev.offload.metrics;

import dev.offload.OffloadRejectedException.Reason;
import dev.offload.offloading.scheduler.Pool;
import dev.offload.offloading.scheduler.PoolListener;
import dev.offload.offloading.scheduler.Pools;
import dev.offload.util.BoundedNames;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/** The meters of each scheduler and its tasks. */
public final class SchedulerMeters implements MeterBinder {

    /** Values of the tag {@code operation}, for each scheduler. */
    static final int MAX_OPERATIONS = 1_000;

    private static final String QUEUED = "queued";
    private static final String RUNNING = "running";

    private final Pools pools;

    public SchedulerMeters(Pools pools) {
        this.pools = pools;
    }

    @Override
    public void bindTo(MeterRegistry registry) {
        for (Pool pool : pools.all()) {
            String name = pool.settings().name();
            OffloadMeter.ACTIVE.gauge(pool::active, name).register(registry);
            OffloadMeter.LIMIT
                    .gauge(() -> pool.settings().maxConcurrency(), name)
                    .register(registry);
            OffloadMeter.QUEUED.gauge(pool::queued, name).register(registry);
            OffloadMeter.QUEUE_CAPACITY
                    .gauge(pool.settings()::queueCapacity, name)
                    .register(registry);
            OffloadMeter.TASK_OLDEST_AGE
                    .timeGauge(pool::oldestQueuedNanos, name, QUEUED)
                    .register(registry);
            OffloadMeter.TASK_OLDEST_AGE
                    .timeGauge(() -> oldestRunningNanos(pool), name, RUNNING)
                    .register(registry);
            pool.addListener(new TaskMeters(registry, name));
        }
    }

    private static long oldestRunningNanos(Pool pool) {
        return pool.oldestRunning(1).stream().mapToLong(Pool.RunningTask::nanos).sum();
    }

    /** Its counters exist from the start, so that a rate over them sees the first rejection. */
    private static final class TaskMeters implements PoolListener {

        private final MeterRegistry registry;
        private final String scheduler;
        private final Timer wait;
        private final Map<Reason, Counter> rejections = new EnumMap<>(Reason.class);
        private final Counter cancelledQueued;
        private final Counter cancelledRunning;
        private final BoundedNames operations = new BoundedNames(MAX_OPERATIONS);
        private final Map<String, Timer> executions = new ConcurrentHashMap<>();

        TaskMeters(MeterRegistry registry, String scheduler) {
            this.registry = registry;
            this.scheduler = scheduler;
            wait = OffloadMeter.TASK_WAIT.histogram(scheduler).register(registry);
            for (Reason reason : Reason.values()) {
                String tag = reason.name().toLowerCase(Locale.ROOT);
                rejections.put(
                        reason,
                        OffloadMeter.TASK_REJECTIONS.counter(scheduler, tag).register(registry));
            }
            cancelledQueued =
                    OffloadMeter.TASK_CANCELLATIONS.counter(scheduler, QUEUED).register(registry);
            cancelledRunning =
                    OffloadMeter.TASK_CANCELLATIONS.counter(scheduler, RUNNING).register(registry);
        }

        @Override
        public void waited(long nanos) {
            wait.record(nanos, TimeUnit.NANOSECONDS);
        }

        @Override
        public void ran(String operation, long nanos) {
            Timer timer = executions.get(operation);
            if (timer == null) {
                timer = executions.computeIfAbsent(
                        operations.admit(operation),
                        tag -> OffloadMeter.TASK_EXECUTION.timer(scheduler, tag).register(registry));
            }
            timer.record(nanos, TimeUnit.NANOSECONDS);
        }

        @Override
        public void rejected(Reason reason) {
            Objects.requireNonNull(rejections.get(reason)).increment();
        }

        @Override
        public void cancelled(boolean started) {
            (started ? cancelledRunning : cancelledQueued).increment();
        }
    }
}
