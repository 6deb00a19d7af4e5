package com.example.shop;

import java.io.IOException;
import java.net.Socket;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

/** Handlers that block for a few milliseconds, and keep the true time by path. */
@RestController
public class ShortCalls {

    public final Map<String, Long> nanos = new ConcurrentHashMap<>();
    public final Object monitor = new Object();

    /** To a server that answers each byte with one. */
    public volatile Socket database;

    @GetMapping("/query")
    int query() throws Exception {
        return timed("query", this::roundTrip);
    }

    @GetMapping("/deferred")
    Mono<Integer> deferred() {
        return Mono.fromCallable(sleeper("deferred"));
    }

    @GetMapping("/allowed")
    int allowed() throws Exception {
        return sleeper("allowed").call();
    }

    @GetMapping("/allowed-deferred")
    Mono<Integer> allowedDeferred() {
        return Mono.fromCallable(sleeper("allowedDeferred"));
    }

    @GetMapping("/locked")
    int locked() {
        synchronized (monitor) {
            return 1;
        }
    }

    private Callable<Integer> sleeper(String path) {
        return () -> timed(path, () -> {
            Thread.sleep(5);
            return 1;
        });
    }

    private int roundTrip() throws IOException {
        database.getOutputStream().write(1);
        return database.getInputStream().read();
    }

    private int timed(String path, Callable<Integer> call) throws Exception {
        long start = System.nanoTime();
        try {
            return call.call();
        } finally {
            nanos.merge(path, System.nanoTime() - start, Long::sum);
        }
    }
}
