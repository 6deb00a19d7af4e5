package dev.offload.benchmarks.server;

import java.time.Duration;
import java.util.List;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Handlers that move nothing themselves. They run on the loop, unless {@link SpringBlocking} takes the plain ones. */
@RestController
@RequestMapping("/plain")
public class PlainHandlers {

    private final WebClient client = WebClient.create();

    @GetMapping("/item")
    Item item() {
        return Work.item();
    }

    @GetMapping("/items")
    List<Item> items(@RequestParam int n) {
        return Work.stream(n).toList();
    }

    @PostMapping("/echo")
    List<Item> echo(@RequestBody List<Item> items) {
        return items;
    }

    @GetMapping("/rows")
    Flux<Item> rows(@RequestParam int n) {
        return Work.rows(n);
    }

    @GetMapping("/sleep")
    Item sleep(@RequestParam int ms) {
        return Work.sleep(ms);
    }

    @GetMapping("/hung")
    Item hung(@RequestParam long until) {
        return Work.hang(until);
    }

    @GetMapping("/delay")
    Mono<Item> delay(@RequestParam int ms) {
        return Mono.delay(Duration.ofMillis(ms)).map(tick -> Work.item());
    }

    @GetMapping("/after-client")
    Mono<Item> afterClient(@RequestParam int port, @RequestParam int ms) {
        return Work.fetch(client, port, 2 * ms).map(item -> Work.sleep(ms));
    }
}
