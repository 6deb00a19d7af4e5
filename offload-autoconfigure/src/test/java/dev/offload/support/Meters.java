package dev.offload.support;

import static dev.offload.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.MeterRegistry;

/** Reads an application's meters. */
public final class Meters {

    private Meters() {}

    /** A gauge's value, or the count of a counter or timer, summed over the series that have these tags. */
    public static double read(App app, String name, String... tags) {
        return app.bean(MeterRegistry.class).find(name).tags(tags).meters().stream()
                .mapToDouble(meter -> meter.measure().iterator().next().getValue())
                .sum();
    }

    public static void await(App app, double expected, String name, String... tags) {
        eventually(() -> assertThat(read(app, name, tags)).as(name).isEqualTo(expected));
    }

    public static void awaitIdle(App app) {
        await(app, 0, "offload.scheduler.queued");
        await(app, 0, "offload.scheduler.active");
    }
}
