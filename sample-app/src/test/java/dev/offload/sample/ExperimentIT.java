package dev.offload.sample;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.support.Fork;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import org.junit.jupiter.api.Test;

class ExperimentIT {

    @Test
    void demoPrintsBothLatenciesAndWhatEachDetectorReportedThenKeepsServing() throws IOException {
        try (Fork demo = Fork.of(Experiment.class)
                .options("-XX:+AllowRedefinitionToAddDeleteMethods")
                .start("--spring.profiles.active=dev", "--server.port=0", "--sample.millis=2000")) {
            URI page = URI.create(demo.awaitLine("Try it at").split(" ", -1)[3]);

            assertThat(demo.output())
                    .containsPattern("without @Blocking: +\\d\\D\\d{3} ms")
                    .containsPattern("with @Blocking: +\\d")
                    .contains("The watchdog reported ReportController#plain (wait")
                    .contains("BlockHound reported ReportController#footer")
                    .doesNotContain("reported ReportController#offloaded", "reported QuoteRoutes");
            try (InputStream body = page.toURL().openStream()) {
                assertThat(body.readAllBytes()).asString().contains("<title>Offload sample</title>");
            }
        }
    }
}
