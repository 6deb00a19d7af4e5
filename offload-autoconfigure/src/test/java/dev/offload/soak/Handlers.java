package dev.offload.soak;

import dev.offload.Blocking;
import dev.offload.NonBlocking;
import dev.offload.Offload;
import dev.offload.soak.Ledger.Event;
import dev.offload.support.App;
import dev.offload.support.Gate;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The handlers under load, once for each of two schedulers. */
abstract class Handlers {
    static final Row ROW = new Row("x".repeat(2_000));
    private static final Duration WORK = Duration.ofMillis(20);

    /** The backend that hangs. */
    static volatile Gate backend;

    @Autowired
    Ledger ledger;

    record Row(String text) {}

    @GetMapping("/item")
    public String item(@RequestParam int id) {
        ledger.note(id, Event.STARTED);
        LockSupport.parkNanos(WORK.toNanos());
        return "item " + id;
    }

    @GetMapping("/throws")
    public String fail(@RequestParam int id) {
        throw new ResponseStatusException(HttpStatus.CONFLICT, item(id));
    }

    @PostMapping("/echo")
    public String echo(@RequestParam int id, @RequestBody String body) {
        item(id);
        return body;
    }

    @PostMapping("/echo-blocks")
    public String echoBlocks(@RequestParam int id, @RequestBody Mono<String> body) {
        item(id);
        return body.block(App.DEADLINE);
    }

    @PostMapping("/echo-rows")
    public Flux<Row> echoRows(@RequestParam int id, @RequestBody Flux<Row> rows) {
        item(id);
        return rows.collectList().flatMapIterable(all -> all);
    }

    @GetMapping("/rows")
    public Flux<Row> rows(@RequestParam int id, @RequestParam int count) {
        item(id);
        return Flux.using(
                () -> {
                    ledger.note(id, Event.STREAM_OPENED);
                    return id;
                },
                opened -> Flux.range(0, count).map(n -> ROW),
                opened -> ledger.note(id, Event.STREAM_CLOSED));
    }

    @GetMapping("/broken-rows")
    public Flux<Row> brokenRows(@RequestParam int id) {
        return rows(id, 20).concatWith(Mono.error(() -> new ResponseStatusException(HttpStatus.CONFLICT)));
    }

    /** These share the default scheduler, as it comes, with a handler that hangs. */
    @Blocking
    @RestController
    @RequestMapping("/healthy")
    static class Healthy extends Handlers {
        @PostMapping("/hangs")
        public String hang(@RequestParam int id) {
            ledger.note(id, Event.STARTED);
            return backend.pass();
        }
    }

    /** These get more than their schedulers can take. */
    @Blocking("small")
    @RestController
    @RequestMapping("/overloaded")
    static class Overloaded extends Handlers {
        @Autowired
        Offload offload;

        @NonBlocking
        @GetMapping("/call")
        public Mono<String> call(@RequestParam int id) {
            return offload.on("direct")
                    .call(() -> item(id))
                    .doFirst(() -> ledger.note(id, Event.CALLED))
                    .doOnNext(item -> ledger.note(id, Event.RETURNED));
        }
    }
}
