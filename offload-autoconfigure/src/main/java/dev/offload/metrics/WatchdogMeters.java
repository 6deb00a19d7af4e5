package dev.offload.metrics;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.offload.detection.watchdog.Watchdog;
import dev.offload.detection.watchdog.WatchdogListener;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The {@code offload.eventloop.*} meters, on each registry that it is bound to. */
public final class WatchdogMeters implements MeterBinder {

    private final Watchdog watchdog;
    private final Set<MeterRegistry> bound = ConcurrentHashMap.newKeySet();

    public WatchdogMeters(Watchdog watchdog) {
        this.watchdog = watchdog;
    }

    @Override
    public void bindTo(MeterRegistry registry) {
        if (bound.add(registry)) {
            watchdog.addListener(new Recorder(registry));
        }
    }

    private final class Recorder implements WatchdogListener {

        private final MeterRegistry registry;
        private final Map<String, Timer> lags = new ConcurrentHashMap<>();

        Recorder(MeterRegistry registry) {
            this.registry = registry;
        }

        @Override
        public void watching(String group) {
            OffloadMeter.LOOP_STALL_AGE
                    .timeGauge(() -> watchdog.stallAgeNanos(group), group)
                    .register(registry);
        }

        @Override
        public void lag(String group, long nanos) {
            lags.computeIfAbsent(group, this::lagTimer).record(nanos, NANOSECONDS);
        }

        @Override
        public void stallEnded(String group, String cause, String culprit, long nanos) {
            OffloadMeter.LOOP_STALLS
                    .timer(group, cause, culprit)
                    .register(registry)
                    .record(nanos, NANOSECONDS);
        }

        @Override
        public void blocked(String group, String cause, String handler, long nanos) {
            OffloadMeter.LOOP_BLOCKED
                    .counter(group, cause, handler)
                    .baseUnit("seconds")
                    .register(registry)
                    .increment(nanos / 1e9);
        }

        private Timer lagTimer(String group) {
            return OffloadMeter.LOOP_LAG.histogram(group).register(registry);
        }
    }
}
