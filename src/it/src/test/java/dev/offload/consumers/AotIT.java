package dev.offload.consumers;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;

/** The jar was processed with no profile, so BlockHound shows that the choice is made at run time. */
class AotIT extends WebFluxChecks {

    @Override
    Consumer run() throws IOException {
        return Consumer.run(
                "aot",
                boot,
                "-Dspring.aot.enabled=true",
                "-Dspring.profiles.active=dev",
                "-XX:+AllowRedefinitionToAddDeleteMethods");
    }

    @Test
    void startsFromTheGeneratedCode() {
        assertThat(consumer.output()).contains("Starting AOT-processed Application");
    }

    @Test
    void blockHoundFollowsTheProfileOfTheRun() {
        assertThat(consumer.output()).contains("BlockHound is active in report mode");
    }
}
