package dev.offload.detection.blockhound;

import static dev.offload.detection.blockhound.Checks.check;
import static dev.offload.detection.blockhound.Checks.log;
import static dev.offload.detection.blockhound.Checks.report;
import static dev.offload.detection.blockhound.Checks.small;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.example.hound.Handlers;
import dev.offload.support.App;
import dev.offload.support.Fork;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.springframework.context.ConfigurableApplicationContext;
import reactor.blockhound.BlockHound;

/** JVMs in which BlockHound is not wanted, or cannot work. */
class InactiveTest {

    @Test
    void otherProfilesLoadNoBlockHoundClassAndAttachNoAgent() {
        try (Fork fork = Checks.fork(Production.class).options("-verbose:class").start()) {
            assertThat(fork.awaitExit()).isZero();
            assertThat(fork.output().lines())
                    .anyMatch(line -> line.contains("] " + BlockingCallDetector.class.getName()))
                    .noneMatch(line -> line.contains("] reactor.blockhound.") || line.contains("] sun.instrument."));
        }
    }

    static class Production {
        public static void main(String[] arguments) {
            try (App app = App.webFlux(Handlers.class)
                    .properties("spring.profiles.active=prod")
                    .start()) {
                assertThat(app.get("/loop/sleep").statusCode()).isEqualTo(200);
                assertThat(report(app).reason()).contains("None of the profiles");
            }
            System.exit(0);
        }
    }

    @TestFactory
    Stream<DynamicTest> withoutTheFlag() {
        return Checks.resultsOf(Fork.of(Unavailable.class)
                .start(
                        "mvn spring-boot:run -Dspring-boot.run.jvmArguments=" + Checks.FLAG,
                        "tasks.bootRun { jvmArgs(\"" + Checks.FLAG + "\") }",
                        "add " + Checks.FLAG + " to the run configuration's VM options"));
    }

    @TestFactory
    Stream<DynamicTest> withoutTheJar() {
        return Checks.resultsOf(
                Checks.fork(Unavailable.class).without("blockhound").start("blockhound is not on the class path"));
    }

    @TestFactory
    Stream<DynamicTest> withoutAttach() {
        return Checks.resultsOf(Checks.fork(Unavailable.class)
                .options("-XX:-EnableDynamicAgentLoading")
                .start("could not attach", "-XX:+EnableDynamicAgentLoading"));
    }

    @TestFactory
    Stream<DynamicTest> afterAnInstallationThatWatchesNoThread() {
        return Checks.resultsOf(
                Checks.fork(Blind.class).start("went undetected", "Other code installed BlockHound first"));
    }

    static class Blind {
        public static void main(String[] reason) {
            BlockHound.builder().install();
            Unavailable.main(reason);
        }
    }

    static class Unavailable {
        public static void main(String[] reason) {
            Checks.run(() -> {
                check("a dev profile starts, with one warning that says why", () -> {
                    try (ConfigurableApplicationContext context = small().run()) {
                        assertThat(report(context).active()).isFalse();
                        assertThat(report(context).reason()).contains(reason);
                        assertThat(log()).containsOnlyOnce("WARN").contains(reason);
                    }
                });
                for (String demand : new String[] {"enabled=true", "mode=fail"}) {
                    check(
                            demand + " stops start-up with the same text",
                            () -> assertThatThrownBy(() -> small("offload.blockhound." + demand)
                                            .run())
                                    .hasMessageContainingAll(reason));
                }
            });
        }
    }
}
