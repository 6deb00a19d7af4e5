package com.example.orders;

import dev.offload.Blocking;
import java.time.Duration;
import org.slf4j.LoggerFactory;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

@RestController
class OrderController {

    private final JdbcClient database;

    OrderController(JdbcClient database) {
        this.database = database;
    }

    @GetMapping("/place")
    String place() {
        return Stock.reserve();
    }

    @GetMapping("/cancel")
    String cancel() {
        return Stock.reserve();
    }

    @GetMapping("/swallow")
    Mono<String> swallow() {
        return Mono.fromCallable(() -> Stock.reserve()).onErrorReturn("unavailable");
    }

    @GetMapping("/refused")
    String refused() {
        try {
            return Mono.just("waited").delayElement(Duration.ofMillis(1)).block();
        } catch (IllegalStateException _) {
            return "unavailable";
        }
    }

    @GetMapping("/invalid")
    Mono<String> invalid() {
        return Mono.<String>error(new IllegalStateException("Out of stock")).onErrorReturn("unavailable");
    }

    @GetMapping("/count")
    long count() {
        return database.sql("SELECT 1").query(Long.class).single();
    }

    @GetMapping("/reference")
    Mono<Long> reference() {
        return Mono.fromCallable(database.sql("SELECT 1").query(Long.class)::single);
    }

    @Blocking
    @GetMapping("/offloaded")
    String offloaded() {
        return Stock.reserve();
    }

    @GetMapping("/log")
    String log() {
        LoggerFactory.getLogger(OrderController.class).warn("An order is late.", new IllegalStateException());
        return "logged";
    }

    @GetMapping("/load")
    String load() {
        return new LoadedLate().toString();
    }

    private record LoadedLate() {}
}
