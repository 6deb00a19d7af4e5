package com.example.orders;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.test.context.TestPropertySource;

@Tag("blockhound")
class BlockHoundGateIT {

    @Test
    void errorThatTheApplicationSwallowedStillFailsTheTest() {
        Outcomes outcomes = Outcomes.of(Examples.class);

        outcomes.assertBlockedBy("swallow", "OrderController#swallow.\n");
        outcomes.assertPassed("offloaded", "log");
    }

    @TestPropertySource(properties = {"offload.blockhound.enabled=true", "offload.blockhound.mode=fail"})
    static class Examples extends ServerExamples {

        @Test
        void swallow() {
            assertThat(get("/swallow")).isEqualTo("unavailable");
        }

        @Test
        void offloaded() {
            get("/offloaded");
        }

        @Test
        void log() {
            get("/log");
        }
    }
}
