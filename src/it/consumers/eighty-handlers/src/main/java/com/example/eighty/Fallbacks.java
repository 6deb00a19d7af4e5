package com.example.eighty;

import dev.offload.Blocking;
import java.util.function.Supplier;
import org.springframework.stereotype.Service;
import reactor.core.publisher.Mono;

@Service
class Fallbacks {

    Mono<String> attempt(Supplier<String> work) {
        return Mono.fromSupplier(work).onErrorReturn("unavailable");
    }

    @Blocking
    public Mono<String> attemptOffloaded(Supplier<String> work) {
        return attempt(work);
    }
}
