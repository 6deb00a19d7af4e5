package com.example.shop;

import dev.offload.Blocking;
import java.util.concurrent.Semaphore;
import reactor.core.publisher.Mono;

/** The helper that all of the shop's handlers share. Each call lasts until the test lets it go. */
public class Store {

    private final Semaphore release = new Semaphore(0);

    public void release() {
        release.release();
    }

    public String load() {
        release.acquireUninterruptibly();
        return "loaded";
    }

    public Mono<String> loadLater() {
        return Mono.fromCallable(this::load);
    }

    public Mono<Void> loadTenant() {
        return Mono.fromRunnable(() -> release.acquireUninterruptibly());
    }

    @Blocking
    public Mono<String> loadOffloaded() {
        return Mono.just(load());
    }

    public Mono<String> loadPastTheProxy() {
        return loadOffloaded();
    }
}
