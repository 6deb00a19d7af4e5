package dev.offload.detection.blockhound;

import static dev.offload.detection.blockhound.Contexts.report;
import static dev.offload.detection.blockhound.Contexts.small;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ConfigurableApplicationContext;

/** This JVM lacks BlockHound's flag, so the attempt to install shows as that reason. */
@ExtendWith(OutputCaptureExtension.class)
class BlockHoundSettingsTest {

    private static final String PROD = "spring.profiles.active=prod";

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            spring.profiles.active=dev                                   | started without
            spring.profiles.active=development                           | started without
            spring.profiles.active=eu,local                              | started without
            spring.profiles.active= spring.profiles.default=dev          | started without
            spring.profiles.active=qa offload.blockhound.profiles=qa     | started without
            spring.profiles.active=dev offload.blockhound.profiles=qa    | None of the profiles [qa]
            spring.profiles.active=dev offload.blockhound.profiles=      | None of the profiles []
            spring.profiles.active=                                      | None of the profiles
            spring.profiles.active=dev offload.blockhound.enabled=false  | enabled is false
            """)
    void profilesAndTheSwitchDecideWhetherItInstalls(String properties, String reason) {
        try (ConfigurableApplicationContext context =
                small(properties.split(" ")).run()) {
            assertThat(report(context).reason()).contains(reason);
        }
    }

    @Test
    void withoutTheFlagOneLineSaysHowToAddItAndFailModeStopsStartUp(CapturedOutput output) {
        String[] advice = {
            "mvn spring-boot:run -Dspring-boot.run.jvmArguments=" + Contexts.FLAG,
            "tasks.bootRun { jvmArgs(\"" + Contexts.FLAG + "\") }",
            "add " + Contexts.FLAG + " to the run configuration's VM options"
        };

        small().run().close();

        assertThat(output)
                .containsOnlyOnce("BlockHound is not active")
                .containsPattern("INFO.*Flight Recorder reports blocking calls")
                .contains(advice);
        Contexts.assertStandsDown(advice);
    }

    @Test
    void enabledNeedsNoProfileAndIsNotPutOffByLazyInitialisation(CapturedOutput output) {
        small(PROD, "offload.blockhound.enabled=true", "spring.main.lazy-initialization=true")
                .run()
                .close();

        assertThat(output).contains("Flight Recorder reports blocking calls");
    }

    @Test
    void failModeOutsideTheProfilesSaysThatNothingIsChecked(CapturedOutput output) {
        small(PROD, "offload.blockhound.mode=fail").run().close();

        assertThat(output).contains("mode is fail, but BlockHound is not active", "offload.blockhound.enabled=true");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"com.example.Type", "com.example.Type.run", "#run", "a.B#", "a.B#run()", "a.*#run", "a#b#c"})
    void malformedAllowanceStopsStartUpInEveryProfile(String entry) {
        assertThatThrownBy(
                        () -> small(PROD, "offload.blockhound.allow=" + entry).run())
                .hasMessageContaining("offload.blockhound.allow has '" + entry + "'")
                .hasMessageContaining("com.example.Type#method");
    }

    @ParameterizedTest
    @CsvSource({
        "Cals#sleep, there is no class Cals",
        "SlowBean#slep, does not implement slep",
        "com.example.hound.Calls#slep, does not implement slep",
        "com.example.hound.Calls#hashCode, does not implement hashCode",
        "java.sql.Statement#execute, does not implement execute"
    })
    void allowanceThatNoStackCouldMatchStopsStartUp(String entry, String problem) {
        assertThatThrownBy(() -> small("offload.blockhound.allow=" + entry).run())
                .hasMessageContainingAll(entry, problem);
    }

    @Test
    void aSimpleNameThatFitsTwoClassesStopsStartUp() {
        assertThatThrownBy(() -> small("offload.blockhound.allow=Namesake#run").run())
                .hasMessageContainingAll(
                        "Namesake#run", Sales.Namesake.class.getName(), Billing.Namesake.class.getName());
    }

    interface Sales {
        record Namesake() {}
    }

    interface Billing {
        record Namesake() {}
    }
}
