package com.example.eighty;

import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

/** Calls the helpers through a service that defers them, so that no stack shows the handler, and swallows errors. */
@RestController
@RequestMapping("/service")
class ServiceController {

    private final Helpers helpers;
    private final Fallbacks fallbacks;

    ServiceController(Helpers helpers, Fallbacks fallbacks) {
        this.helpers = helpers;
        this.fallbacks = fallbacks;
    }

    @GetMapping("/query")
    Mono<String> query() {
        return fallbacks.attempt(helpers::query);
    }

    @GetMapping("/fetch")
    Mono<String> fetch() {
        return fallbacks.attempt(helpers::fetch);
    }

    @GetMapping("/sleep")
    Mono<String> sleep() {
        return fallbacks.attempt(helpers::sleep);
    }

    @GetMapping("/join")
    Mono<String> join() {
        return fallbacks.attempt(helpers::join);
    }

    @GetMapping("/lock")
    Mono<String> lock() {
        return fallbacks.attempt(helpers::lock);
    }

    @GetMapping("/poll")
    Mono<String> poll() {
        return fallbacks.attempt(helpers::poll);
    }

    @GetMapping("/queryOffloaded")
    Mono<String> queryOffloaded() {
        return fallbacks.attemptOffloaded(helpers::query);
    }

    @GetMapping("/fetchOffloaded")
    Mono<String> fetchOffloaded() {
        return fallbacks.attemptOffloaded(helpers::fetch);
    }

    @GetMapping("/sleepOffloaded")
    Mono<String> sleepOffloaded() {
        return fallbacks.attemptOffloaded(helpers::sleep);
    }

    @GetMapping("/joinOffloaded")
    Mono<String> joinOffloaded() {
        return fallbacks.attemptOffloaded(helpers::join);
    }

    @GetMapping("/lockOffloaded")
    Mono<String> lockOffloaded() {
        return fallbacks.attemptOffloaded(helpers::lock);
    }

    @GetMapping("/pollOffloaded")
    Mono<String> pollOffloaded() {
        return fallbacks.attemptOffloaded(helpers::poll);
    }

    @GetMapping("/log")
    Mono<String> log() {
        return fallbacks.attempt(helpers::log);
    }

    @GetMapping("/digest")
    Mono<String> digest() {
        return fallbacks.attempt(helpers::digest);
    }

    @GetMapping("/identify")
    Mono<String> identify() {
        return fallbacks.attempt(helpers::identify);
    }

    @GetMapping("/remote")
    Mono<String> remote() {
        return helpers.remote().onErrorReturn("unavailable");
    }
}
