package dev.offload.consumers;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

class NoWebIT {

    @ParameterizedTest
    @FieldSource(Boot.EACH)
    void commandOffloadsWithTheStarterAloneAndEnds(String boot) throws IOException {
        assertOffloads("no-web", boot);
    }

    @ParameterizedTest
    @FieldSource(Boot.EACH)
    void developmentProfileWithoutTheBlockHoundJarUsesFlightRecorder(String boot) throws IOException {
        assertThat(assertOffloads("no-blockhound", boot, "-Dspring.profiles.active=dev"))
                .contains("Flight Recorder reports blocking calls")
                .containsOnlyOnce("io.projectreactor.tools:blockhound is not on the class path");
    }

    private static String assertOffloads(String name, String boot, String... jvmOptions) throws IOException {
        try (Consumer command = Consumer.run(name, boot, jvmOptions)) {
            assertThat(command.awaitExit()).as(command.output()).isZero();
            assertThat(command.output())
                    .contains(
                            "bean: thread=offload-files-",
                            "call: thread=offload-default-",
                            "stream: thread=offload-default-",
                            "executor: thread=offload-default-")
                    .doesNotContain("virtual=true");
            return command.output();
        }
    }
}
