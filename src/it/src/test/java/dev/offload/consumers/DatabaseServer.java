package dev.offload.consumers;

import dev.offload.support.Programs;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A real database server from the {@code PATH}, on loopback. Closing it kills the process. */
record DatabaseServer(Consumer program, int port) implements AutoCloseable {

    static DatabaseServer redis(Path home) throws IOException {
        return start(home, "redis-server", "Ready to accept connections", "--bind", "127.0.0.1", "--save", "");
    }

    static DatabaseServer mongo(Path home) throws IOException {
        return start(
                home, "mongod", "Waiting for connections", "--bind_ip", "127.0.0.1", "--nounixsocket", "--dbpath", ".");
    }

    private static DatabaseServer start(Path home, String name, String ready, String... options) throws IOException {
        Path executable = Programs.require(
                Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
                        .map(directory -> Path.of(directory, name))
                        .filter(Files::isExecutable)
                        .findFirst(),
                name + " on the PATH");
        int port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        List<String> command = new ArrayList<>(List.of(executable.toString(), "--port", String.valueOf(port)));
        command.addAll(List.of(options));
        Path directory = Files.createDirectory(home.resolve(name));
        Path log = home.resolve(name + ".log");
        Consumer program = new Consumer(
                new ProcessBuilder(command)
                        .directory(directory.toFile())
                        .redirectErrorStream(true)
                        .redirectOutput(log.toFile())
                        .start(),
                log);
        try {
            program.awaitOutput(ready);
        } catch (RuntimeException | AssertionError e) {
            program.close();
            throw e;
        }
        return new DatabaseServer(program, port);
    }

    @Override
    public void close() {
        program.close();
    }
}
