package dev.offload.consumers;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class NoWebIT {

    @ParameterizedTest
    @MethodSource(Platform.ALL)
    void commandOffloadsWithTheStarterAloneAndEnds(Platform platform) throws IOException {
        assertOffloads("no-web", platform);
    }

    @ParameterizedTest
    @MethodSource(Platform.ALL)
    void developmentProfileWithoutTheBlockHoundJarWarnsAndGoesOn(Platform platform) throws IOException {
        assertThat(assertOffloads("no-blockhound", platform, "-Dspring.profiles.active=dev"))
                .containsOnlyOnce("io.projectreactor.tools:blockhound is not on the class path");
    }

    @ParameterizedTest
    @MethodSource("java17")
    void bootsFlagForVirtualThreadsIsIgnoredOnJava17(Platform platform) throws IOException {
        assertOffloads("no-web", platform, "-Dspring.threads.virtual.enabled=true");
    }

    @ParameterizedTest
    @MethodSource("java17")
    void askingForVirtualThreadsOnJava17StopsStartUp(Platform platform) throws IOException {
        try (Consumer command = Consumer.run("no-blockhound", platform, "-Doffload.schedulers.files.threads=virtual")) {
            assertThat(command.awaitExit()).isEqualTo(1);
            assertThat(command.output())
                    .contains(
                            "APPLICATION FAILED TO START",
                            "offload.schedulers.files.threads",
                            "Java 21 or later",
                            "'platform' on Java 17");
        }
    }

    static Stream<Platform> java17() {
        return Platform.onJava(17);
    }

    private static String assertOffloads(String name, Platform platform, String... jvmOptions) throws IOException {
        try (Consumer command = Consumer.run(name, platform, jvmOptions)) {
            assertThat(command.awaitExit()).as(command.output()).isZero();
            assertThat(command.output())
                    .contains(
                            "bean: thread=offload-files-",
                            "call: thread=offload-default-",
                            "stream: thread=offload-default-",
                            "executor: thread=offload-default-")
                    .doesNotContain("virtual=true");
            return command.output();
        }
    }
}
