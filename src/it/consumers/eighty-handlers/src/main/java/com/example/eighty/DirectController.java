package com.example.eighty;

import dev.offload.Blocking;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

/** Calls the helpers in the handler itself. */
@RestController
@RequestMapping("/direct")
class DirectController {

    private final Helpers helpers;

    DirectController(Helpers helpers) {
        this.helpers = helpers;
    }

    @GetMapping("/query")
    String query() {
        return helpers.query();
    }

    @GetMapping("/fetch")
    String fetch() {
        return helpers.fetch();
    }

    @GetMapping("/sleep")
    String sleep() {
        return helpers.sleep();
    }

    @GetMapping("/join")
    String join() {
        return helpers.join();
    }

    @GetMapping("/lock")
    String lock() {
        return helpers.lock();
    }

    @GetMapping("/poll")
    String poll() {
        return helpers.poll();
    }

    @Blocking("jdbc")
    @GetMapping("/queryOffloaded")
    String queryOffloaded() {
        return helpers.query();
    }

    @Blocking
    @GetMapping("/fetchOffloaded")
    String fetchOffloaded() {
        return helpers.fetch();
    }

    @Blocking
    @GetMapping("/sleepOffloaded")
    String sleepOffloaded() {
        return helpers.sleep();
    }

    @Blocking
    @GetMapping("/joinOffloaded")
    String joinOffloaded() {
        return helpers.join();
    }

    @Blocking
    @GetMapping("/lockOffloaded")
    String lockOffloaded() {
        return helpers.lock();
    }

    @Blocking
    @GetMapping("/pollOffloaded")
    String pollOffloaded() {
        return helpers.poll();
    }

    @GetMapping("/log")
    String log() {
        return helpers.log();
    }

    @GetMapping("/digest")
    String digest() {
        return helpers.digest();
    }

    @GetMapping("/identify")
    String identify() {
        return helpers.identify();
    }

    @GetMapping("/remote")
    Mono<String> remote() {
        return helpers.remote();
    }
}
