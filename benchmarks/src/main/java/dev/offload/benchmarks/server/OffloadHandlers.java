package dev.offload.benchmarks.server;

import dev.offload.Blocking;
import dev.offload.Offload;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.springframework.context.annotation.Import;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Each way in which a controller can use the starter. */
@RestController
@RequestMapping("/offload")
@Import({OffloadRoutes.class, ItemService.class})
public class OffloadHandlers {

    private final WebClient client = WebClient.create();
    private final Offload offload;
    private final ItemService service;

    OffloadHandlers(Offload offload, ItemService service) {
        this.offload = offload;
        this.service = service;
    }

    @Blocking
    @GetMapping("/item")
    Item item() {
        return Work.item();
    }

    @Blocking
    @GetMapping("/items")
    List<Item> items(@RequestParam int n) {
        return Work.stream(n).toList();
    }

    @Blocking
    @PostMapping("/echo")
    List<Item> echo(@RequestBody List<Item> items) {
        return items;
    }

    @Blocking
    @PostMapping("/echo-mono")
    Mono<List<Item>> echoMono(@RequestBody Mono<List<Item>> items) {
        return items;
    }

    @Blocking
    @GetMapping("/mono")
    Mono<Item> mono() {
        return Mono.fromCallable(Work::item);
    }

    @Blocking
    @GetMapping("/future")
    CompletableFuture<Item> future() {
        return CompletableFuture.completedFuture(Work.item());
    }

    @Blocking
    @GetMapping("/rows")
    Flux<Item> rows(@RequestParam int n) {
        return Work.rows(n);
    }

    @Blocking
    @GetMapping("/slow-rows")
    Flux<Item> slowRows() {
        return Work.slowRows();
    }

    @Blocking
    @GetMapping("/sleep")
    Item sleep(@RequestParam int ms) {
        return Work.sleep(ms);
    }

    @Blocking
    @GetMapping("/hung")
    Item hung(@RequestParam long until) {
        return Work.hang(until);
    }

    @Blocking("twenty")
    @GetMapping("/twenty")
    Item twenty(@RequestParam int ms) {
        return Work.sleep(ms);
    }

    @Blocking("impatient")
    @GetMapping("/impatient")
    Item impatient(@RequestParam int ms) {
        return Work.sleep(ms);
    }

    @Blocking("wide")
    @GetMapping("/wide")
    Item wide(@RequestParam int ms) {
        return Work.sleep(ms);
    }

    @GetMapping("/bean")
    Mono<Item> bean() {
        return service.item();
    }

    @GetMapping("/call")
    Mono<Item> call() {
        return offload.call(Work::item);
    }

    @GetMapping("/run")
    Mono<Item> run() {
        return offload.run(Work::item).thenReturn(Work.item());
    }

    @GetMapping("/stream")
    Flux<Item> stream(@RequestParam int n) {
        return offload.stream(() -> Work.stream(n));
    }

    @GetMapping("/executor")
    CompletableFuture<Item> executor() {
        return CompletableFuture.supplyAsync(Work::item, offload.executor());
    }

    @GetMapping("/scheduler")
    Mono<Item> scheduler() {
        return Mono.fromCallable(Work::item).subscribeOn(offload.scheduler());
    }

    @GetMapping("/after-client")
    Mono<Item> afterClient(@RequestParam int port, @RequestParam int ms) {
        return Work.fetch(client, port, 2 * ms).flatMap(item -> offload.call(() -> Work.sleep(ms)));
    }
}
