package dev.offload.detection.blockhound;

import dev.offload.support.Fork.Java;
import dev.offload.support.Postgres;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class DetectionTest {

    @TestFactory
    Stream<DynamicTest> worksOnJava17() {
        return detectionOn(Java.CURRENT);
    }

    @TestFactory
    Stream<DynamicTest> worksOnJava25() {
        return detectionOn(Java.JAVA_25);
    }

    private static Stream<DynamicTest> detectionOn(Java java) {
        return Checks.resultsOf(Checks.fork(Everything.class)
                .on(java)
                .options(
                        "-Dsun.net.inetaddr.ttl=0",
                        "-Doffload.schedulers.default.threads=" + (java == Java.JAVA_25 ? "virtual" : "platform"),
                        "-XX:SoftRefLRUPolicyMSPerMB=0")
                .start(Postgres.url()));
    }

    static class Everything {
        public static void main(String[] arguments) {
            Checks.run(() -> {
                CleanServiceChecks.run();
                DetectorTable.run(arguments[0]);
                ReportingChecks.run();
                ContextChecks.run();
                ContextChecks.runLast();
            });
        }
    }
}
