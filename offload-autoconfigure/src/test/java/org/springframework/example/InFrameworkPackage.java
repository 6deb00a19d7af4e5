package org.springframework.example;

import dev.offload.Blocking;
import reactor.core.publisher.Mono;

/** An application's class whose package has a framework's prefix. */
public class InFrameworkPackage {
    @Blocking
    public Mono<String> where() {
        return Mono.just(Thread.currentThread().getName());
    }
}
