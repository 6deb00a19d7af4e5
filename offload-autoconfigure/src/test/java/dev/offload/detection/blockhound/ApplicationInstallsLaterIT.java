package dev.offload.detection.blockhound;

import static dev.offload.detection.blockhound.Contexts.blockOnParallel;
import static dev.offload.detection.blockhound.Contexts.report;
import static dev.offload.detection.blockhound.Contexts.small;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ConfigurableApplicationContext;
import reactor.blockhound.BlockHound;
import reactor.blockhound.BlockingOperationError;

@Tag("blockhound")
@ExtendWith(OutputCaptureExtension.class)
class ApplicationInstallsLaterIT {

    @Test
    void callsThrowFromThenOnAndAWarningSaysWhatIsLost(CapturedOutput output) {
        try (ConfigurableApplicationContext context = small().run()) {
            blockOnParallel();

            BlockHound.install();
            BlockHound.install();

            assertThat(output).containsOnlyOnce("called BlockHound's install() after Offload");
            assertThat(report(context).notes()).singleElement().asString().contains("are lost");
            assertThatThrownBy(Contexts::blockOnParallel).hasCauseInstanceOf(BlockingOperationError.class);
            assertThat(report(context).findings().get(0).count()).isEqualTo(2);
        }
        assertThatThrownBy(Contexts::blockOnParallel).hasCauseInstanceOf(BlockingOperationError.class);
    }
}
