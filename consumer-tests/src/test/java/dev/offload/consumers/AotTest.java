package dev.offload.consumers;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;

/** The jar was processed with no profile, so BlockHound shows that the choice is made at run time. */
class AotTest extends WebFluxChecks {

    @BeforeParameterizedClassInvocation
    static void start(Platform platform) throws IOException {
        start(
                "aot",
                platform,
                "-Dspring.aot.enabled=true",
                "-Dspring.profiles.active=dev",
                "-XX:+AllowRedefinitionToAddDeleteMethods");
        assertThat(consumer.output()).contains("Starting AOT-processed Application");
    }

    @Test
    void blockHoundFollowsTheProfileOfTheRun() {
        assertThat(consumer.output()).contains("BlockHound is active in report mode");
    }
}
