package dev.offload.benchmarks.server;

import dev.offload.Blocking;
import reactor.core.publisher.Mono;

/** A bean with the annotation on a method. */
public class ItemService {

    @Blocking
    public Mono<Item> item() {
        return Mono.just(Work.item());
    }
}
