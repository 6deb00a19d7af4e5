package dev.offload.detection.blockhound;

import static dev.offload.detection.blockhound.Contexts.report;
import static dev.offload.detection.blockhound.Contexts.small;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import reactor.blockhound.integration.BlockHoundIntegration;

@Tag("blockhound")
class IntegrationCallbackIT {

    @Test
    void anIntegrationKeepsItsOwnCallbackAndOffloadStandsDown() {
        try (ConfigurableApplicationContext context =
                small().sources(OwnCallback.class).run()) {
            assertThat(report(context).reason()).contains("sets its own callback");
            assertThatThrownBy(Contexts::blockOnParallel).hasRootCauseMessage("own callback: park");
        }
        Contexts.assertStandsDown("sets its own callback");
    }

    static class OwnCallback {
        @Bean
        BlockHoundIntegration throwing() {
            return builder -> builder.blockingMethodCallback(method -> {
                throw new IllegalStateException("own callback: " + method.getName());
            });
        }
    }
}
