package com.example.stalls;

import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** Does what any handler does, and nothing that needs another thread. */
@RestController
public class Healthy {

    private static final Logger log = LoggerFactory.getLogger(Healthy.class);

    @GetMapping("/items")
    public List<Item> items() {
        log.info("Listing items");
        return Stream.generate(() -> new Item(UUID.randomUUID(), Instant.now()))
                .limit(20)
                .toList();
    }

    public record Item(UUID id, Instant created) {}
}
