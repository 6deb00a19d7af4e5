package dev.offload.metrics;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.summingLong;

import dev.offload.detection.findings.Finding;
import dev.offload.detection.findings.Findings;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Counts the findings of either detector. The limit on distinct findings bounds the tags. */
public final class BlockHoundMeters implements MeterBinder {

    private final Findings findings;
    private final Set<MeterRegistry> bound = ConcurrentHashMap.newKeySet();

    private record Series(String call, String culprit) {}

    public BlockHoundMeters(Findings findings) {
        this.findings = findings;
    }

    @Override
    public void bindTo(MeterRegistry registry) {
        if (bound.add(registry)) {
            Map<Series, Long> recorded = new ConcurrentHashMap<>();
            findings.addListener(snapshot -> totals(snapshot).forEach((series, total) -> {
                long added = total - Objects.requireNonNullElse(recorded.put(series, total), 0L);
                OffloadMeter.BLOCKHOUND_FINDINGS
                        .counter(series.call(), series.culprit())
                        .register(registry)
                        .increment((double) added);
            }));
        }
    }

    /** Findings of one method have the same tags, whatever their line and handler. */
    private static Map<Series, Long> totals(List<Finding> findings) {
        return findings.stream()
                .collect(groupingBy(
                        finding -> new Series(finding.call(), finding.culprit()), summingLong(Finding::count)));
    }
}
