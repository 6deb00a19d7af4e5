package dev.offload.support;

import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.util.FileSystemUtils;

/** A real PostgreSQL on loopback, started on first use and stopped with the JVM. */
public final class Postgres {

    private static final boolean ROOT = "root".equals(System.getProperty("user.name"));

    private static String url;

    private Postgres() {}

    /** A JDBC URL that needs no further credentials. */
    public static synchronized String url() {
        if (url == null) {
            Path bin = Programs.require(binaries(), "PostgreSQL (Debian's package postgresql)");
            try {
                url = start(bin);
            } catch (IOException e) {
                throw new IllegalStateException(e);
            }
        }
        return url;
    }

    private static Optional<Path> binaries() {
        return Stream.ofNullable(new File("/usr/lib/postgresql").listFiles())
                .flatMap(Stream::of)
                .map(version -> version.toPath().resolve("bin"))
                .filter(bin -> Files.isExecutable(bin.resolve("initdb")))
                .max(Comparator.naturalOrder());
    }

    private static String start(Path bin) throws IOException {
        Path home = Files.createTempDirectory("offload-postgres");
        if (ROOT) {
            Files.setOwner(
                    home, home.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("postgres"));
        }
        int port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        String options = "-F -p " + port + " -h 127.0.0.1 -k " + home;
        run(home, bin.resolve("initdb"), "-D", "data", "-U", "offload", "-A", "trust", "--no-sync");
        run(home, bin.resolve("pg_ctl"), "-D", "data", "-l", "log", "-o", options, "-w", "start");
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            run(home, bin.resolve("pg_ctl"), "-D", "data", "-m", "immediate", "stop");
            FileSystemUtils.deleteRecursively(home.toFile());
        }));
        return "jdbc:postgresql://127.0.0.1:" + port + "/postgres?user=offload";
    }

    private static void run(Path home, Path program, String... arguments) {
        // PostgreSQL refuses to run as root.
        List<String> command = new ArrayList<>(ROOT ? List.of("runuser", "-u", "postgres", "--") : List.of());
        command.add(program.toString());
        command.addAll(List.of(arguments));
        try {
            Process process = new ProcessBuilder(command)
                    .directory(home.toFile())
                    .redirectErrorStream(true)
                    .start();
            String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            if (process.waitFor() != 0) {
                throw new IllegalStateException(command + " failed:\n" + output);
            }
        } catch (IOException | InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }
}
