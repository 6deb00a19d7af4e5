package dev.offload.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A main class in a JVM of its own, on the tests' class path. Closing it kills the JVM. */
public final class Fork implements AutoCloseable {

    private static final Duration DEADLINE = Duration.ofMinutes(4);
    private static final List<String> CLASS_PATH =
            List.of(System.getProperty("java.class.path").split(File.pathSeparator, -1));

    private final Process process;
    private final Path log;

    private Fork(Process process, Path log) {
        this.process = process;
        this.log = log;
    }

    public static Builder of(Class<?> main) {
        return new Builder(main);
    }

    /** The class path entry whose file name starts with {@code prefix}, such as an agent's jar. */
    public static String jar(String prefix) {
        return CLASS_PATH.stream()
                .filter(entry -> new File(entry).getName().startsWith(prefix))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("No " + prefix + "* on the class path"));
    }

    public Process process() {
        return process;
    }

    /** Standard output and standard error so far. */
    public String output() {
        try {
            return new String(Files.readAllBytes(log), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Waits for the first whole line that contains {@code text}, and returns it. */
    public String awaitLine(String text) {
        await().atMost(DEADLINE).until(() -> !process.isAlive() || line(text).isPresent());
        return line(text).orElseThrow(() -> new AssertionError("The JVM ended without '" + text + "':\n" + output()));
    }

    private Optional<String> line(String text) {
        String output = output();
        return output.substring(0, output.lastIndexOf('\n') + 1)
                .lines()
                .filter(line -> line.contains(text))
                .findFirst();
    }

    /** Waits for the JVM to end, and returns its exit code. */
    public int awaitExit() {
        await().atMost(DEADLINE).until(() -> !process.isAlive());
        return process.exitValue();
    }

    /** Copies the output to this JVM's, so that it is in the test's report. */
    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
        System.out.print(output());
        log.toFile().delete();
    }

    public static final class Builder {

        private final Class<?> main;
        private final List<String> classPath = new ArrayList<>(CLASS_PATH);
        private final List<String> options = new ArrayList<>(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));

        private Builder(Class<?> main) {
            this.main = main;
        }

        public Builder options(String... jvmOptions) {
            options.addAll(List.of(jvmOptions));
            return this;
        }

        /** Leaves out the jar whose file name starts with {@code prefix}. */
        public Builder without(String prefix) {
            classPath.remove(jar(prefix));
            return this;
        }

        /** Runs the main class to its end, and returns the output. Fails unless the exit code is 0. */
        public String run(String... arguments) {
            try (Fork fork = start(arguments)) {
                assertThat(fork.awaitExit()).as(fork::output).isZero();
                return fork.output();
            }
        }

        public Fork start(String... arguments) {
            List<String> command = new ArrayList<>();
            command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
            command.addAll(options);
            command.addAll(List.of("-cp", String.join(File.pathSeparator, classPath), main.getName()));
            command.addAll(List.of(arguments));
            try {
                Path log = Files.createTempFile("offload-fork", ".log");
                ProcessBuilder process = new ProcessBuilder(command).redirectErrorStream(true);
                return new Fork(process.redirectOutput(log.toFile()).start(), log);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
