package dev.offload.metrics;

import static dev.offload.support.App.DEADLINE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.Offload;
import dev.offload.support.App;
import dev.offload.support.Docs;
import dev.offload.support.Meters;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.TimeGauge;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;

class MeterReferenceTest {

    @Test
    void docsListEveryMeterWithItsTags() {
        List<String> documented = Docs.rows("monitoring.md", "`offload.").stream()
                .map(row -> row.get(0) + " " + row.get(2))
                .toList();

        assertThat(documented)
                .containsExactlyElementsOf(Arrays.stream(OffloadMeter.values())
                        .map(meter -> meter.meterName + " " + String.join(", ", meter.tagKeys))
                        .toList());
    }

    @Test
    void registeredMetersAreOfTheDocumentedKindAndHaveDescriptions() {
        try (App app = App.webFlux().start()) {
            app.bean(Offload.class).run(() -> {}).block(DEADLINE);
            Meters.awaitIdle(app);
            List<Meter> meters = app.bean(MeterRegistry.class).getMeters().stream()
                    .filter(meter -> meter.getId().getName().startsWith("offload."))
                    .toList();

            assertThat(meters).hasSizeGreaterThan(10).allSatisfy(meter -> {
                String documented = Docs.rows(
                                "monitoring.md", "`" + meter.getId().getName() + "`")
                        .get(0)
                        .get(1);
                assertThat(documented)
                        .startsWith(
                                meter instanceof TimeGauge
                                        ? "time gauge"
                                        : meter.getId().getType().name().toLowerCase(Locale.ROOT));
                assertThat(meter.getId().getDescription()).isNotBlank();
                assertThat(meter.getId().getBaseUnit())
                        .isEqualTo(documented.matches("time.*|.*in seconds") ? "seconds" : null);
            });
        }
    }
}
