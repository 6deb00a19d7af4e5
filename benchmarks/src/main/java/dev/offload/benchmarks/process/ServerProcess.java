package dev.offload.benchmarks.process;

import dev.offload.benchmarks.server.Server;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A server on loopback, in a JVM of its own. Its output goes to {@code logs/<name>.log}. */
public final class ServerProcess implements AutoCloseable {

    private static final Pattern READY = Pattern.compile("^" + Server.READY + " (\\d+) (\\d+)\\R", Pattern.MULTILINE);

    private final Process process;
    private final Path log;
    private final int port;
    private final int startMillis;

    public ServerProcess(Variant variant, List<String> jvmFlags) throws IOException, InterruptedException {
        log = Files.createDirectories(Path.of("logs"))
                .resolve(variant.name() + ".log")
                .toAbsolutePath();
        process = new ProcessBuilder(variant.command(jvmFlags))
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        long deadline = System.nanoTime() + TimeUnit.MINUTES.toNanos(2);
        Matcher ready = READY.matcher("");
        while (!ready.reset(Files.readString(log, StandardCharsets.ISO_8859_1)).find()) {
            if (process.waitFor(100, TimeUnit.MILLISECONDS) || System.nanoTime() > deadline) {
                process.destroyForcibly();
                throw new IllegalStateException("The server '" + variant.name() + "' did not start. See " + log);
            }
        }
        port = Integer.parseInt(ready.group(1));
        startMillis = Integer.parseInt(ready.group(2));
    }

    public int port() {
        return port;
    }

    public long pid() {
        return process.pid();
    }

    public Path log() {
        return log;
    }

    /** From the start of the JVM until the application was ready. */
    public int startMillis() {
        return startMillis;
    }

    /** All CPU time so far, in the kernel's ticks of 10 ms. */
    public long cpuNanos() {
        return process.info()
                .totalCpuDuration()
                .orElseThrow(() -> new IllegalStateException("A server has ended. See " + log))
                .toNanos();
    }

    public List<String> logLines(Predicate<String> wanted) throws IOException {
        try (Stream<String> lines = Files.lines(log, StandardCharsets.ISO_8859_1)) {
            return lines.filter(wanted).toList();
        }
    }

    public void awaitExit() throws InterruptedException {
        process.waitFor();
    }

    /** Saves the seconds that a graceful shutdown takes. */
    public void kill() throws InterruptedException {
        process.destroyForcibly().waitFor();
    }

    @Override
    public void close() {
        process.destroy();
        process.onExit().completeOnTimeout(process, 40, TimeUnit.SECONDS).join();
        process.destroyForcibly();
    }
}
