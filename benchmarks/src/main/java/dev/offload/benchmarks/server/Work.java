package dev.offload.benchmarks.server;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.springframework.core.ParameterizedTypeReference;
import org.springframework.web.reactive.function.client.WebClient;
import org.springframework.web.reactive.function.server.ServerRequest;
import org.springframework.web.reactive.function.server.ServerResponse;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** What the handlers do, wherever they do it. */
public final class Work {

    public static final int ROW_GAP_MILLIS = 200;

    private static final ParameterizedTypeReference<List<Item>> ITEMS = new ParameterizedTypeReference<>() {};

    private Work() {}

    public static Item item() {
        return Item.of(0);
    }

    public static Item sleep(int millis) {
        if (millis > 0) {
            try {
                Thread.sleep(millis);
            } catch (InterruptedException e) {
                // Reactor interrupts a call whose client has left, and nobody reads its result.
                Thread.currentThread().interrupt();
            }
        }
        return item();
    }

    /** Blocks until a moment that all callers share, as a backend does that comes back. */
    static Item hang(long untilEpochMillis) {
        return sleep((int) (untilEpochMillis - System.currentTimeMillis()));
    }

    public static Stream<Item> stream(int count) {
        return IntStream.range(0, count).mapToObj(Item::of);
    }

    static Flux<Item> rows(int count) {
        return Flux.range(0, count).map(Item::of);
    }

    /** Two rows, with a blocking wait for the second. */
    static Flux<Item> slowRows() {
        return rows(2).doOnNext(row -> sleep(row.id() * ROW_GAP_MILLIS));
    }

    static Mono<Item> fetch(WebClient client, int port, int millis) {
        return client.get()
                .uri("http://127.0.0.1:{port}/plain/delay?ms={ms}", port, millis)
                .retrieve()
                .bodyToMono(Item.class);
    }

    static Item twoCalls(Function<Supplier<Item>, CompletableFuture<Item>> start, int millis) {
        CompletableFuture<Item> first = start.apply(() -> sleep(millis));
        CompletableFuture<Item> second = start.apply(() -> sleep(millis));
        first.join();
        return second.join();
    }

    static Mono<ServerResponse> respond(Object body) {
        return ServerResponse.ok().bodyValue(body);
    }

    static Mono<List<Item>> body(ServerRequest request) {
        return request.bodyToMono(ITEMS);
    }
}
