package com.example.eighty;

import dev.offload.Offload;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Calls the helpers from an operator, after the handler has returned. */
@RestController
@RequestMapping("/operator")
class OperatorController {

    private final Helpers helpers;
    private final Offload offload;

    OperatorController(Helpers helpers, Offload offload) {
        this.helpers = helpers;
        this.offload = offload;
    }

    @GetMapping("/query")
    Mono<String> query() {
        return Mono.fromCallable(() -> helpers.query());
    }

    @GetMapping("/fetch")
    Mono<String> fetch() {
        return Mono.just(1).map(_ -> helpers.fetch());
    }

    @GetMapping("/sleep")
    Mono<String> sleep() {
        return Mono.defer(() -> Mono.just(helpers.sleep()));
    }

    @GetMapping("/join")
    Mono<String> join() {
        return Mono.just(1).flatMap(_ -> Mono.just(helpers.join()));
    }

    @GetMapping("/lock")
    Mono<String> lock() {
        return Mono.just("done").doOnNext(_ -> helpers.lock());
    }

    @GetMapping("/poll")
    Flux<String> poll() {
        return Flux.range(0, 2).map(_ -> helpers.poll());
    }

    @GetMapping("/queryOffloaded")
    Mono<String> queryOffloaded() {
        return offload.call(() -> helpers.query());
    }

    @GetMapping("/fetchOffloaded")
    Mono<String> fetchOffloaded() {
        return offload.call(() -> helpers.fetch());
    }

    @GetMapping("/sleepOffloaded")
    Mono<String> sleepOffloaded() {
        return offload.call(() -> helpers.sleep());
    }

    @GetMapping("/joinOffloaded")
    Mono<String> joinOffloaded() {
        return offload.call(() -> helpers.join());
    }

    @GetMapping("/lockOffloaded")
    Mono<String> lockOffloaded() {
        return offload.call(() -> helpers.lock());
    }

    @GetMapping("/pollOffloaded")
    Mono<String> pollOffloaded() {
        return offload.call(() -> helpers.poll());
    }

    @GetMapping("/log")
    Mono<String> log() {
        return Mono.fromCallable(() -> helpers.log());
    }

    @GetMapping("/digest")
    Mono<String> digest() {
        return Mono.just(1).map(_ -> helpers.digest());
    }

    @GetMapping("/identify")
    Mono<String> identify() {
        return Mono.defer(() -> Mono.just(helpers.identify()));
    }

    @GetMapping("/remote")
    Flux<String> remote() {
        return helpers.remote().repeat(1);
    }
}
