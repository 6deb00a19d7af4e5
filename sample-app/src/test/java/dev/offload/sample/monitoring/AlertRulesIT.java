package dev.offload.sample.monitoring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.sample.Sample;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class AlertRulesIT {

    private static final Path UNIT_TESTS = Prometheus.RULES.resolveSibling("alerts.test.yml");

    @Test
    void rulesPassTheirUnitTests() throws IOException, InterruptedException {
        Process promtool = new ProcessBuilder(
                        Sample.program("promtool").toString(), "test", "rules", UNIT_TESTS.toString())
                .redirectErrorStream(true)
                .start();
        String output = new String(promtool.getInputStream().readAllBytes(), UTF_8);

        assertThat(promtool.waitFor()).as(output).isZero();
    }

    @Test
    void everyAlertHasAUnitTestAndASectionInTheDocs() throws IOException {
        String unitTests = Files.readString(UNIT_TESTS);
        String docs = Files.readString(Path.of("..", "docs", "alerts.md"));

        assertThat(Prometheus.alertNames()).isNotEmpty().allSatisfy(alert -> {
            assertThat(unitTests).contains("alertname: " + alert);
            assertThat(docs).contains("## " + alert);
        });
    }
}
