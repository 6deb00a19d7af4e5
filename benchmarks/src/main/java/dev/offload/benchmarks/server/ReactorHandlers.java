package dev.offload.benchmarks.server;

import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.annotation.Bean;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.reactive.function.client.WebClient;
import org.springframework.web.reactive.function.server.RouterFunction;
import org.springframework.web.reactive.function.server.RouterFunctions;
import org.springframework.web.reactive.function.server.ServerRequest;
import org.springframework.web.reactive.function.server.ServerResponse;
import reactor.core.observability.micrometer.Micrometer;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/** The peers of {@link OffloadHandlers} and {@link OffloadRoutes}, with {@code subscribeOn} written by hand. */
@RestController
public class ReactorHandlers {

    private final WebClient client = WebClient.create();
    private final Scheduler twenty = Schedulers.newBoundedElastic(20, 100_000, "twenty", 60, true);
    private final Scheduler wide = Schedulers.newBoundedElastic(200, 100_000, "wide", 60, true);
    private final Scheduler elastic;
    private final Executor executor;

    ReactorHandlers(MeterRegistry registry, @Value("${peer.timed:false}") boolean timed) {
        elastic = timed
                ? Micrometer.timedScheduler(Schedulers.boundedElastic(), registry, "peer")
                : Schedulers.boundedElastic();
        executor = elastic::schedule;
    }

    @GetMapping({"/reactor/item", "/reactor/mono", "/reactor/bean", "/reactor/call", "/reactor/scheduler"})
    Mono<Item> item() {
        return call(Work::item);
    }

    @GetMapping("/reactor/run")
    Mono<Item> run() {
        return Mono.fromRunnable(Work::item).subscribeOn(elastic).thenReturn(Work.item());
    }

    @GetMapping({"/reactor/future", "/reactor/executor"})
    CompletableFuture<Item> future() {
        return CompletableFuture.supplyAsync(Work::item, executor);
    }

    @PostMapping("/reactor/echo-mono")
    Mono<List<Item>> echo(@RequestBody Mono<List<Item>> items) {
        return items.publishOn(elastic);
    }

    @GetMapping("/reactor/rows")
    Flux<Item> rows(@RequestParam int n) {
        return Work.rows(n).subscribeOn(elastic);
    }

    @GetMapping("/reactor/stream")
    Flux<Item> stream(@RequestParam int n) {
        return Flux.fromStream(() -> Work.stream(n)).subscribeOn(elastic);
    }

    @GetMapping("/reactor/slow-rows")
    Flux<Item> slowRows() {
        return Work.slowRows().subscribeOn(elastic);
    }

    @GetMapping("/reactor/sleep")
    Mono<Item> sleep(@RequestParam int ms) {
        return call(() -> Work.sleep(ms));
    }

    @GetMapping("/reactor/hung")
    Mono<Item> hung(@RequestParam long until) {
        return call(() -> Work.hang(until));
    }

    @GetMapping("/reactor/twenty")
    Mono<Item> twenty(@RequestParam int ms) {
        return Mono.fromCallable(() -> Work.sleep(ms)).subscribeOn(twenty);
    }

    @GetMapping("/reactor/after-client")
    Mono<Item> afterClient(@RequestParam int port, @RequestParam int ms) {
        return Work.fetch(client, port, 2 * ms).publishOn(wide).map(item -> Work.sleep(ms));
    }

    // Every request is matched against the routes first, so each server has the same number of them.
    @Bean
    RouterFunction<ServerResponse> beanRoutes() {
        return RouterFunctions.route()
                .GET("/reactor/route-bean", this::routed)
                .POST(
                        "/reactor/route-echo",
                        request -> Work.body(request).publishOn(elastic).flatMap(Work::respond))
                .build();
    }

    @Bean
    RouterFunction<ServerResponse> methodRoutes() {
        return RouterFunctions.route()
                .GET("/reactor/route-method", this::routed)
                .build();
    }

    private Mono<ServerResponse> routed(ServerRequest request) {
        return call(Work::item).flatMap(Work::respond);
    }

    private Mono<Item> call(Callable<Item> work) {
        return Mono.fromCallable(work).subscribeOn(elastic);
    }
}
