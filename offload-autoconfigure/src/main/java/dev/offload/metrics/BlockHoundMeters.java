package dev.offload.metrics;

import dev.offload.detection.blockhound.BlockingCallDetector;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Counts BlockHound's findings. The detector's limit on distinct findings bounds the tags. */
public final class BlockHoundMeters implements MeterBinder {

    private final BlockingCallDetector detector;
    private final Set<MeterRegistry> bound = ConcurrentHashMap.newKeySet();

    public BlockHoundMeters(BlockingCallDetector detector) {
        this.detector = detector;
    }

    @Override
    public void bindTo(MeterRegistry registry) {
        if (bound.add(registry)) {
            detector.subscribe((call, culprit, times) -> OffloadMeter.BLOCKHOUND_FINDINGS
                    .counter(call, culprit)
                    .register(registry)
                    .increment((double) times));
        }
    }
}
