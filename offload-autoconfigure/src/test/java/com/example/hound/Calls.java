package com.example.hound;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;
import org.springframework.core.env.Environment;
import org.springframework.http.client.SimpleClientHttpRequestFactory;
import org.springframework.web.client.RestClient;

/** An application's ways to hold up a thread, each for a few milliseconds. */
public class Calls implements AutoCloseable {

    private static final Path FILE = Path.of(System.getProperty("java.home"), "release");

    private final Connection postgres;
    private final Connection h2 = DriverManager.getConnection("jdbc:h2:mem:");
    private final RestClient client = RestClient.builder()
            .requestFactory(new SimpleClientHttpRequestFactory())
            .build();
    private final String remote;

    Calls(Environment environment) throws SQLException {
        String url = environment.getProperty("postgres");
        postgres = url == null ? null : DriverManager.getConnection(url);
        remote = environment.getProperty("remote");
        // The first query reads H2's resources from its jar.
        h2();
    }

    public void sleep() throws InterruptedException {
        Thread.sleep(2);
    }

    public void connect() throws SQLException {
        DriverManager.getConnection("jdbc:h2:mem:").close();
    }

    public void postgres() throws SQLException {
        try (Statement query = postgres.createStatement()) {
            query.execute("select pg_sleep(0.002)");
        }
    }

    public void restClient() {
        client.get().uri(remote).retrieve().body(String.class);
    }

    public void fileStream() throws IOException {
        try (InputStream in = new FileInputStream(FILE.toFile())) {
            in.readAllBytes();
        }
    }

    public void futureGet() throws Exception {
        FutureTask<String> answer = new FutureTask<>(() -> "answer");
        onceWaiting(answer);
        answer.get();
    }

    public List<String> joinByReference() {
        CompletableFuture<String> answer = new CompletableFuture<>();
        onceWaiting(() -> answer.complete("answer"));
        return Stream.of(answer).map(CompletableFuture::join).toList();
    }

    public void lock() {
        ReentrantLock lock = new ReentrantLock();
        contend(inside -> {
            lock.lock();
            try {
                inside.run();
            } finally {
                lock.unlock();
            }
        });
    }

    public void monitor() {
        Object monitor = new Object();
        contend(inside -> {
            synchronized (monitor) {
                inside.run();
            }
        });
    }

    public void compute() {
        long end = System.nanoTime() + 2_000_000;
        while (System.nanoTime() < end) {}
    }

    public void h2() throws SQLException {
        try (Statement query = h2.createStatement()) {
            query.execute("select sum(x + rand()) from system_range(1, 1000)");
        }
    }

    public void nioFile() throws IOException {
        Files.readString(FILE);
    }

    public void lookup() throws IOException {
        InetAddress.getAllByName("localhost");
    }

    public void logArgument() {
        Runnable load = () -> LockSupport.parkNanos(50_000_000);
        LoggerFactory.getLogger(Calls.class).info("{}", new Object() {
            @Override
            public String toString() {
                load.run();
                return "slow to print";
            }
        });
    }

    public void strongRandom() throws Exception {
        SecureRandom.getInstance("NativePRNGBlocking").nextBytes(new byte[4096]);
    }

    public void staticInitialiser() {
        Constants.touch();
    }

    private static final class Constants {
        static {
            LockSupport.parkNanos(1);
        }

        static void touch() {}
    }

    /** Enters {@code guarded} while another thread is in it. */
    private static void contend(Consumer<Runnable> guarded) {
        AtomicBoolean held = new AtomicBoolean();
        Thread caller = Thread.currentThread();
        new Thread(() -> guarded.accept(() -> {
                    held.set(true);
                    awaitWaiting(caller);
                    // Longer than the lock waits that Flight Recorder ignores.
                    LockSupport.parkNanos(20_000_000);
                }))
                .start();
        while (!held.get()) {}
        guarded.accept(() -> {});
    }

    private static void onceWaiting(Runnable release) {
        Thread caller = Thread.currentThread();
        new Thread(() -> {
                    awaitWaiting(caller);
                    release.run();
                })
                .start();
    }

    private static void awaitWaiting(Thread caller) {
        do {
            LockSupport.parkNanos(2_000_000);
        } while (caller.getState() == Thread.State.RUNNABLE);
    }

    @Override
    public void close() throws SQLException {
        h2.close();
        if (postgres != null) {
            postgres.close();
        }
    }
}
