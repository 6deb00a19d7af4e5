package com.example.eighty;

import java.time.Duration;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Calls the helpers on another loop, after a {@code WebClient} call or a delay. */
@RestController
@RequestMapping("/async")
class AsyncController {

    private final Helpers helpers;

    AsyncController(Helpers helpers) {
        this.helpers = helpers;
    }

    @GetMapping("/query")
    Mono<String> query() {
        return helpers.remote().map(_ -> helpers.query());
    }

    @GetMapping("/fetch")
    Mono<String> fetch() {
        return Mono.delay(Duration.ofMillis(1)).map(_ -> helpers.fetch());
    }

    @GetMapping("/sleep")
    Mono<String> sleep() {
        return helpers.remote().map(_ -> helpers.sleep());
    }

    @GetMapping("/join")
    Mono<String> join() {
        return Mono.delay(Duration.ofMillis(1)).map(_ -> helpers.join());
    }

    @GetMapping("/lock")
    Mono<String> lock() {
        return helpers.remote().map(_ -> helpers.lock());
    }

    @GetMapping("/poll")
    Mono<String> poll() {
        return Mono.delay(Duration.ofMillis(1)).map(_ -> helpers.poll());
    }

    @GetMapping("/queryOffloaded")
    Mono<String> queryOffloaded() {
        return helpers.remote().publishOn(Schedulers.boundedElastic()).map(_ -> helpers.query());
    }

    @GetMapping("/fetchOffloaded")
    Mono<String> fetchOffloaded() {
        return Mono.delay(Duration.ofMillis(1))
                .publishOn(Schedulers.boundedElastic())
                .map(_ -> helpers.fetch());
    }

    @GetMapping("/sleepOffloaded")
    Mono<String> sleepOffloaded() {
        return helpers.remote().publishOn(Schedulers.boundedElastic()).map(_ -> helpers.sleep());
    }

    @GetMapping("/joinOffloaded")
    Mono<String> joinOffloaded() {
        return Mono.delay(Duration.ofMillis(1))
                .publishOn(Schedulers.boundedElastic())
                .map(_ -> helpers.join());
    }

    @GetMapping("/lockOffloaded")
    Mono<String> lockOffloaded() {
        return helpers.remote().publishOn(Schedulers.boundedElastic()).map(_ -> helpers.lock());
    }

    @GetMapping("/pollOffloaded")
    Mono<String> pollOffloaded() {
        return Mono.delay(Duration.ofMillis(1))
                .publishOn(Schedulers.boundedElastic())
                .map(_ -> helpers.poll());
    }

    @GetMapping("/log")
    Mono<String> log() {
        return helpers.remote().map(_ -> helpers.log());
    }

    @GetMapping("/digest")
    Mono<String> digest() {
        return Mono.delay(Duration.ofMillis(1)).map(_ -> helpers.digest());
    }

    @GetMapping("/identify")
    Mono<String> identify() {
        return helpers.remote().map(_ -> helpers.identify());
    }

    @GetMapping("/remote")
    Mono<String> remote() {
        return helpers.remote().flatMap(_ -> helpers.remote());
    }
}
