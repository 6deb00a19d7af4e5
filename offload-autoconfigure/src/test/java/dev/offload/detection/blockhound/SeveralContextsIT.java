package dev.offload.detection.blockhound;

import static dev.offload.detection.blockhound.Contexts.blockOnParallel;
import static dev.offload.detection.blockhound.Contexts.findings;
import static dev.offload.detection.blockhound.Contexts.report;
import static dev.offload.detection.blockhound.Contexts.small;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.example.hound.Integrations;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ConfigurableApplicationContext;
import reactor.blockhound.BlockingOperationError;

/** Several contexts that share one installation. */
@Tag("blockhound")
@ExtendWith(OutputCaptureExtension.class)
class SeveralContextsIT {

    private static final String FAIL = "offload.blockhound.mode=fail";

    @Test
    void everyLiveContextGetsAFindingAndItIsLoggedOnce(CapturedOutput output) {
        try (ConfigurableApplicationContext first = small().run();
                ConfigurableApplicationContext second = small().run()) {
            blockOnParallel();
            assertThat(findings(first)).hasSize(1).isEqualTo(findings(second));
        }
        assertThat(output).containsOnlyOnce("Blocking call");
    }

    @Test
    void theStrictestModeWinsForAsLongAsItsContextLives() {
        try (ConfigurableApplicationContext lenient = small().run()) {
            try (ConfigurableApplicationContext strict = small(FAIL).run()) {
                assertThat(List.of(report(lenient), report(strict)))
                        .extracting(BlockHoundReport::mode)
                        .containsOnly("fail");
                assertThatThrownBy(Contexts::blockOnParallel)
                        .hasRootCauseInstanceOf(BlockingOperationError.class)
                        .cause()
                        .as("the stack starts at the call")
                        .satisfies(error -> assertThat(error.getStackTrace()[0].getMethodName())
                                .isEqualTo("park"));
            }
            blockOnParallel();
            assertThat(report(lenient).mode()).isEqualTo("report");
        }
    }

    @Test
    void oneContextsAllowanceDoesNotApplyToAnother() {
        try (ConfigurableApplicationContext allowing = small(
                                FAIL, "offload.blockhound.allow=com.example.hound.Parking#park")
                        .run();
                ConfigurableApplicationContext other = small().run()) {
            blockOnParallel();
            assertThat(findings(allowing)).isEmpty();
            assertThat(findings(other)).hasSize(1);
        }
    }

    @Test
    void anIntegrationBeanThatComesAfterTheInstallationIsSaidToHaveNoEffect(CapturedOutput output) {
        small().run().close();

        try (ConfigurableApplicationContext late =
                small().sources(Integrations.class).run()) {
            assertThat(report(late).notes()).singleElement().asString().contains("[houseRules]", "no effect");
            assertThat(output).contains(report(late).notes());
        }
    }
}
