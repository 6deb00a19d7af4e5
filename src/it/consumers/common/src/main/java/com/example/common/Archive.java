package com.example.common;

import dev.offload.Blocking;
import reactor.core.publisher.Mono;

/** A bean that is no controller. */
public class Archive {

    @Blocking("files")
    public Mono<String> load() {
        return Mono.just(Where.now());
    }
}
