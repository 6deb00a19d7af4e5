package dev.offload.benchmarks.soak;

import dev.offload.benchmarks.server.Item;
import dev.offload.benchmarks.server.Work;
import java.util.List;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The handlers under load. As they are, they make the control, which runs without the starter. */
@RestController
class SoakHandlers {

    static final int ROWS = 70;

    final Ledger ledger;

    SoakHandlers(Ledger ledger) {
        this.ledger = ledger;
    }

    @GetMapping("/item")
    public Item item(@RequestParam int id, @RequestParam int ms) {
        ledger.note(id, Event.STARTED);
        return Work.sleep(ms);
    }

    @GetMapping("/call")
    public Mono<Item> call(@RequestParam int id, @RequestParam int ms) {
        return Mono.fromCallable(() -> item(id, ms));
    }

    @GetMapping("/throws")
    public Item fail(@RequestParam int id, @RequestParam int ms) {
        item(id, ms);
        throw new ResponseStatusException(HttpStatus.CONFLICT);
    }

    @PostMapping("/echo")
    public List<Item> echo(@RequestParam int id, @RequestParam int ms, @RequestBody List<Item> items) {
        item(id, ms);
        return items;
    }

    @PostMapping("/echo-flux")
    public Flux<Item> echoFlux(@RequestParam int id, @RequestParam int ms, @RequestBody Flux<Item> items) {
        item(id, ms);
        return items;
    }

    /** Waits a third of the way through, so that a client can leave mid-stream. */
    @GetMapping("/rows")
    public Flux<Item> rows(@RequestParam int id, @RequestParam int ms) {
        ledger.note(id, Event.STARTED);
        return Flux.using(
                () -> {
                    ledger.note(id, Event.STREAM_OPENED);
                    return id;
                },
                opened -> Flux.range(0, ROWS).map(Item::of).doOnNext(row -> Work.sleep(row.id() == ROWS / 3 ? ms : 0)),
                opened -> ledger.note(id, Event.STREAM_CLOSED));
    }

    @GetMapping("/broken-rows")
    public Flux<Item> brokenRows(@RequestParam int id, @RequestParam int ms) {
        return rows(id, ms).concatWith(Mono.error(() -> new ResponseStatusException(HttpStatus.CONFLICT)));
    }
}
