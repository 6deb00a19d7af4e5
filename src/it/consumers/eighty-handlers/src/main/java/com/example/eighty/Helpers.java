package com.example.eighty;

import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.http.client.SimpleClientHttpRequestFactory;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import org.springframework.util.DigestUtils;
import org.springframework.web.client.RestClient;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.publisher.Mono;

/** What all handlers share. The first six methods block, each for far less than the watchdog's threshold. */
@Component
class Helpers {

    private static final Logger log = LoggerFactory.getLogger(Helpers.class);
    private static final long MILLIS = 20;

    private final JdbcClient database;
    private final RestClient blockingClient;
    private final WebClient client;

    Helpers(JdbcClient database, Backend backend) {
        this.database = database;
        blockingClient = RestClient.builder()
                .baseUrl(backend.url())
                .requestFactory(new SimpleClientHttpRequestFactory())
                .build();
        client = WebClient.create(backend.url());
    }

    String query() {
        database.sql("CALL ROUND_TRIP(?)").param(MILLIS).query().listOfRows();
        return "queried";
    }

    String fetch() {
        return Objects.requireNonNull(blockingClient.get().retrieve().body(String.class));
    }

    String sleep() {
        return pause();
    }

    String join() {
        return CompletableFuture.supplyAsync(Helpers::pause, Thread::startVirtualThread)
                .join();
    }

    /** Waits for a monitor, which another thread releases a moment after the wait has begun. */
    String lock() {
        Object monitor = new Object();
        AtomicBoolean held = new AtomicBoolean();
        Thread caller = Thread.currentThread();
        Thread.ofPlatform().start(() -> {
            synchronized (monitor) {
                held.set(true);
                while (caller.getState() != Thread.State.BLOCKED) {
                    Thread.onSpinWait();
                }
                pause();
            }
        });
        while (!held.get()) {
            Thread.onSpinWait();
        }
        synchronized (monitor) {
            return "locked";
        }
    }

    String poll() {
        try {
            return Objects.requireNonNullElse(
                    new LinkedBlockingQueue<String>().poll(MILLIS, TimeUnit.MILLISECONDS), "empty");
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    String log() {
        log.info("A request has arrived.");
        return "logged";
    }

    String digest() {
        return DigestUtils.md5DigestAsHex("text".getBytes(StandardCharsets.UTF_8));
    }

    String identify() {
        return UUID.randomUUID().toString();
    }

    Mono<String> remote() {
        return client.get().retrieve().bodyToMono(String.class);
    }

    static String pause() {
        try {
            Thread.sleep(MILLIS);
            return "done";
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }
}
