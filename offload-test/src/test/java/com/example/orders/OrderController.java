package com.example.orders;

import dev.offload.Blocking;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.time.Duration;
import org.slf4j.LoggerFactory;
import org.springframework.core.io.ClassPathResource;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Flux;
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

    @GetMapping("/resource")
    Mono<byte[]> resource() {
        return Mono.fromCallable(new ClassPathResource("application.properties")::getContentAsByteArray);
    }

    @GetMapping("/lines")
    @SuppressWarnings("StreamResourceLeak") // The Flux closes it.
    Flux<String> lines() throws IOException {
        return Flux.fromStream(Files.lines(Path.of("pom.xml")));
    }

    @Transactional
    @GetMapping("/transactional")
    String transactional() {
        return "committed";
    }

    @GetMapping("/first-use")
    String firstUse() throws IOException, NoSuchAlgorithmException {
        return SecureRandom.getInstance("DRBG").nextInt() + Files.probeContentType(Path.of("report.pdf"));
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
