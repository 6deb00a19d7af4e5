package dev.offload.consumers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A project of {@code src/it/consumers}, run with {@code java -jar}. Closing it kills the JVM. */
record Consumer(Process process, Path log) implements AutoCloseable {

    static final Duration DEADLINE = Duration.ofSeconds(90);

    static Consumer run(String name, String boot, String... jvmOptions) throws IOException {
        Path jar = Jar.of(name, boot).path();
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC"));
        command.addAll(List.of(jvmOptions));
        command.addAll(List.of("-jar", jar.toString()));
        Path log = Files.createTempFile(jar.getParent(), "run-", ".log");
        return new Consumer(
                new ProcessBuilder(command)
                        .redirectErrorStream(true)
                        .redirectOutput(log.toFile())
                        .start(),
                log);
    }

    /** Standard output and standard error so far. */
    String output() {
        try {
            return new String(Files.readAllBytes(log), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Waits until the output has a match for {@code regex}. */
    Matcher awaitOutput(String regex) {
        Pattern pattern = Pattern.compile(regex);
        await(regex + " in " + log)
                .atMost(DEADLINE)
                .until(() -> !process.isAlive() || pattern.matcher(output()).find());
        Matcher match = pattern.matcher(output());
        assertThat(match.find())
                .as("The JVM ended without '%s':%n%s", regex, output())
                .isTrue();
        return match;
    }

    /** Waits until the application is ready. */
    Client client() {
        awaitOutput("Started Application");
        return new Client(Integer.parseInt(awaitOutput("started on port (\\d+)").group(1)));
    }

    void sigterm() {
        process.toHandle().destroy();
    }

    int awaitExit() {
        await("the end of " + log).atMost(DEADLINE).until(() -> !process.isAlive());
        return process.exitValue();
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
