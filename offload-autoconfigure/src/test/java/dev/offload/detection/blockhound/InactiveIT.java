package dev.offload.detection.blockhound;

import static dev.offload.detection.blockhound.Contexts.report;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.hound.Handlers;
import dev.offload.support.App;
import dev.offload.support.Fork;
import org.junit.jupiter.api.Test;

/** JVMs in which BlockHound is not wanted, or in which Offload cannot install it. */
class InactiveIT {

    @Test
    void otherProfilesLoadNeitherDetectorAndAttachNoAgent() {
        assertThat(Fork.of(Production.class)
                        .options(Contexts.FLAG, "-verbose:class")
                        .run()
                        .lines())
                .anyMatch(line -> line.contains("] " + BlockingCallDetector.class.getName()))
                .noneMatch(
                        line -> line.matches(".*] (reactor.blockhound|sun.instrument|dev.offload.detection.jfr)\\..*"));
    }

    @Test
    void standsDownWithoutTheJar() {
        assertStandsDown(
                Fork.of(StandsDown.class).without("blockhound"), "INFO", "blockhound is not on the class path");
    }

    @Test
    void standsDownIfTheAgentCannotAttach() {
        assertStandsDown(
                Fork.of(StandsDown.class).options("-XX:-EnableDynamicAgentLoading"),
                "WARN",
                "Its installation failed",
                "-XX:+EnableDynamicAgentLoading");
    }

    @Test
    void standsDownIfBlockHoundIsAJavaAgent() {
        assertStandsDown(
                Fork.of(StandsDown.class).options("-javaagent:" + Fork.jar("blockhound")),
                "WARN",
                "Other code installed BlockHound first");
    }

    private static void assertStandsDown(Fork.Builder jvm, String level, String... reason) {
        assertThat(jvm.options(Contexts.FLAG).run(reason).lines())
                .filteredOn(line -> line.matches(".*" + level + ".*BlockingCallDetector +:.*"))
                .singleElement()
                .asString()
                .contains(reason);
    }

    static class Production {
        public static void main(String[] arguments) {
            try (App app = App.webFlux(Handlers.class)
                    .properties("spring.profiles.active=prod")
                    .start()) {
                assertThat(app.get("/loop/sleep").statusCode()).isEqualTo(200);
                assertThat(report(app).reason()).contains("None of the profiles");
            }
        }
    }

    static class StandsDown {
        public static void main(String[] reason) {
            Contexts.assertStandsDown(reason);
        }
    }
}
