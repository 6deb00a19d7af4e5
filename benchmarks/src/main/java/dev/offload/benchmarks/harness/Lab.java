package dev.offload.benchmarks.harness;

import dev.offload.benchmarks.process.ServerProcess;
import dev.offload.benchmarks.process.ThreadClocks;
import dev.offload.benchmarks.process.Variant;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/** The servers of one run. Each starts when it is first needed, and stays warm for later scenarios. */
final class Lab implements AutoCloseable {

    private static final double QUIET_CORES = 0.05;

    final Options options;
    private final Map<Variant, ServerProcess> servers = new ConcurrentHashMap<>();
    private final Set<Variant> hot = new HashSet<>();

    Lab(Options options) {
        this.options = options;
    }

    ServerProcess server(Variant variant) throws IOException, InterruptedException {
        ServerProcess server = servers.get(variant);
        if (server == null) {
            server = start(variant);
            servers.put(variant, server);
        }
        return server;
    }

    /** A server that the caller must close. */
    ServerProcess start(Variant variant) throws IOException, InterruptedException {
        return new ServerProcess(variant, jvmFlags());
    }

    List<String> jvmFlags() {
        List<String> flags = new ArrayList<>(List.of("-Xms512m", "-Xmx512m"));
        if (options.quick) {
            flags.add("-XX:TieredStopAtLevel=1");
        }
        flags.addAll(options.jvmFlags);
        return flags;
    }

    /** Repeats a load until the server's compilers have little left to do, or the time is up. */
    void warmUp(Variant variant, Load load, boolean cpuBound) throws Exception {
        ServerProcess server = server(variant);
        if (options.quick) {
            return;
        }
        boolean first = hot.add(variant);
        int divisor = !first ? 8 : cpuBound ? 1 : 2;
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(options.warmUpSeconds) / divisor;
        ThreadClocks compilers;
        do {
            compilers = ThreadClocks.compilers(server);
            load.apply(server.port(), new Round(this, 0));
        } while (compilers.cores() > QUIET_CORES && System.nanoTime() < deadline);
    }

    /** Waits until no server is still compiling or working off a backlog, for at most five seconds. */
    void settle() throws IOException, InterruptedException {
        double cores = Double.MAX_VALUE;
        for (int i = 0; i < 100 && cores > 2 * QUIET_CORES && !options.quick; i++) {
            List<ThreadClocks> clocks = new ArrayList<>();
            for (ServerProcess server : servers.values()) {
                clocks.add(ThreadClocks.all(server));
            }
            Thread.sleep(50);
            cores = 0;
            for (ThreadClocks clock : clocks) {
                cores += clock.cores();
            }
        }
    }

    void retainOnly(Set<Variant> needed) {
        List<Variant> spent =
                servers.keySet().stream().filter(each -> !needed.contains(each)).toList();
        spent.forEach(hot::remove);
        spent.stream()
                .map(servers::remove)
                .map(server -> CompletableFuture.runAsync(server::close, task -> new Thread(task).start()))
                .toList()
                .forEach(CompletableFuture::join);
    }

    @Override
    public void close() {
        retainOnly(Set.of());
    }
}
