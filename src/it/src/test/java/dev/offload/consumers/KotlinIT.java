package dev.offload.consumers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.support.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

/** Has Gradle build {@code consumers/kotlin} against the packaged jars, and run its tests. */
class KotlinIT {
    private static final List<String> BOOTS =
            List.of(Boot.OLDEST, System.getProperty("boot.middle"), System.getProperty("boot.newest"));

    @Test
    void coroutinesWorkOnEachBoot() throws IOException, InterruptedException {
        String gradle = Programs.require(Optional.ofNullable(System.getenv("GRADLE_HOME")), "Gradle 9 in GRADLE_HOME");
        List<String> command = new ArrayList<>(List.of(
                Path.of(gradle, "bin", "gradle").toString(),
                "--console=plain",
                "--continue",
                "-PoffloadRepository=" + System.getProperty("consumers.repository"),
                "-PoffloadVersion=" + System.getProperty("offload.version"),
                "-Pboots=" + String.join(",", BOOTS)));
        BOOTS.forEach(boot -> command.addAll(List.of("test-" + boot, "--rerun")));
        Path project = Path.of(System.getProperty("consumers.directory"), "kotlin");
        Path log = project.resolve("gradle.log");
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(project.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        // Gradle itself runs on Maven's JDK, which is known to trust the machine's certificates.
        builder.environment().put("JAVA_HOME", System.getProperty("java.home"));

        Process build = builder.start();
        try {
            assertThat(build.waitFor(10, TimeUnit.MINUTES))
                    .as("the end of %s", log)
                    .isTrue();
        } finally {
            build.descendants().forEach(ProcessHandle::destroyForcibly);
            build.destroyForcibly();
        }

        assertThat(build.exitValue()).as(Files.readString(log)).isZero();
        for (String boot : BOOTS) {
            assertThat(project.resolve("build/test-results/test-" + boot)).isDirectoryContaining("glob:**.xml");
        }
    }
}
