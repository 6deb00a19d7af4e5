package dev.offload.detection.blockhound;

import static dev.offload.detection.blockhound.Contexts.blockOnParallel;
import static dev.offload.detection.blockhound.Contexts.small;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offload.support.Fork;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What needs a JVM that has recorded nothing and loaded nothing yet. */
class FlightRecorderProcessIT {

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aCleanServiceHasNoFindingsFromItsFirstRequestOn(boolean nio) {
        Fork.of(Clean.class).options("-Dio.netty.transport.noNative=" + nio).run();
    }

    @Test
    void aRecordingFromTheCommandLineKeepsItsStackDepthAndAWarningSaysHowToRaiseIt() {
        String output = Fork.of(BlocksOnce.class)
                .options("-XX:StartFlightRecording:settings=none")
                .run();

        assertThat(output).contains("-XX:FlightRecorderOptions:stackdepth=512", "Blocking call LockSupport#parkNanos");
    }

    @Test
    void withNeitherDetectorADevProfileStartsWithAWarningAndEnabledDoesNot() {
        String output = Fork.of(NoRecorder.class)
                .options("--limit-modules", "java.se,jdk.management,jdk.unsupported")
                .run();

        assertThat(output).containsOnlyOnce("Blocking calls are not reported").contains("jdk.jfr");
    }

    static class Clean {
        public static void main(String[] arguments) throws Exception {
            CleanServiceIT.assertNoFindings("flight-recorder");
        }
    }

    static class BlocksOnce {
        public static void main(String[] arguments) {
            try (var _ = small().run()) {
                blockOnParallel();
            }
        }
    }

    static class NoRecorder {
        public static void main(String[] arguments) {
            small().run().close();
            assertThatThrownBy(() -> small("offload.blockhound.enabled=true").run())
                    .hasMessageContainingAll(Contexts.FLAG, "Flight Recorder cannot run");
        }
    }
}
