package com.example.stalls;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.publisher.Mono;

/** One way to stall for each cause. Most last until the test lets them go. */
@RestController
public class Stalling {

    public final Semaphore release = new Semaphore(0);
    public volatile Connection database;

    private final Object monitor = new Object();
    private final ReentrantLock lock = new ReentrantLock();

    @GetMapping("/ok")
    public String ok() {
        return Thread.currentThread().getName();
    }

    /** Returns the milliseconds that it really took. */
    @GetMapping("/sleep")
    public long sleep(@RequestParam long millis) {
        long start = System.nanoTime();
        try {
            Thread.sleep(millis);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
    }

    @GetMapping("/await")
    public void await() {
        release.acquireUninterruptibly();
    }

    @GetMapping("/query")
    public void query() throws SQLException {
        try (Statement statement = database.createStatement()) {
            statement.execute("select pg_advisory_xact_lock(1)");
        }
    }

    @GetMapping("/monitor")
    public int enterMonitor() {
        synchronized (monitor) {
            return 1;
        }
    }

    public void holdMonitor() {
        synchronized (monitor) {
            release.acquireUninterruptibly();
        }
    }

    @GetMapping("/lock")
    public int takeLock() {
        lock.lock();
        try {
            return 1;
        } finally {
            lock.unlock();
        }
    }

    public void holdLock() {
        lock.lock();
        try {
            release.acquireUninterruptibly();
        } finally {
            lock.unlock();
        }
    }

    @GetMapping("/spin")
    public void spin() {
        while (!release.tryAcquire()) {
            Thread.onSpinWait();
        }
    }

    @GetMapping("/initialise")
    public long initialise() {
        return SlowTable.MILLIS;
    }

    public long initialiseAnother() {
        return AnotherTable.MILLIS;
    }

    @GetMapping("/delayed")
    public Mono<Integer> delayed() {
        return Mono.just(1).delayElement(Duration.ofMillis(1)).map(value -> {
            release.acquireUninterruptibly();
            return value;
        });
    }

    public Mono<String> mapResponse(WebClient client, String url) {
        return client.get().uri(url).retrieve().bodyToMono(String.class).map(body -> {
            release.acquireUninterruptibly();
            return body;
        });
    }

    static final class SlowTable {
        static final long MILLIS = new Stalling().sleep(700);

        private SlowTable() {}
    }

    static final class AnotherTable {
        static final long MILLIS = new Stalling().sleep(700);

        private AnotherTable() {}
    }
}
