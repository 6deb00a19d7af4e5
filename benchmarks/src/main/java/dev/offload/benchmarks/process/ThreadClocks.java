package dev.offload.benchmarks.process;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The CPU that some of a server's threads use from now on, to the nanosecond. Needs Linux. */
public final class ThreadClocks {

    private final Path tasks;
    private final Predicate<String> names;
    private final Map<Path, Long> before;
    private final long start = System.nanoTime();

    private ThreadClocks(ServerProcess server, Predicate<String> names) throws IOException {
        this.tasks = Path.of("/proc", Long.toString(server.pid()), "task");
        this.names = names;
        this.before = read();
    }

    public static ThreadClocks all(ServerProcess server) throws IOException {
        return new ThreadClocks(server, name -> true);
    }

    public static ThreadClocks compilers(ServerProcess server) throws IOException {
        return new ThreadClocks(server, name -> name.contains("CompilerThre"));
    }

    /** 1 is one whole core. A thread that has ended meanwhile is not counted. */
    public double cores() throws IOException {
        double elapsed = (double) (System.nanoTime() - start);
        return read().entrySet().stream()
                        .mapToLong(thread -> thread.getValue() - before.getOrDefault(thread.getKey(), 0L))
                        .sum()
                / elapsed;
    }

    private Map<Path, Long> read() throws IOException {
        Map<Path, Long> nanos = new HashMap<>();
        try (Stream<Path> threads = Files.list(tasks)) {
            for (Path thread : threads.toList()) {
                try {
                    if (names.test(Files.readString(thread.resolve("comm")))) {
                        String stat = Files.readString(thread.resolve("schedstat"));
                        nanos.put(thread, Long.parseLong(stat.substring(0, stat.indexOf(' '))));
                    }
                } catch (IOException e) {
                    if (Files.exists(thread)) {
                        throw e;
                    }
                }
            }
        }
        return nanos;
    }
}
