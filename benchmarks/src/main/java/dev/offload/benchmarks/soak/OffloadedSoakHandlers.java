package dev.offload.benchmarks.soak;

import dev.offload.Blocking;
import dev.offload.NonBlocking;
import dev.offload.Offload;
import dev.offload.benchmarks.server.Item;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

/** The same handlers under the annotation, but for one that uses {@code Offload.call} on a scheduler of its own. */
@Blocking
@RestController
class OffloadedSoakHandlers extends SoakHandlers {

    private final Offload direct;

    OffloadedSoakHandlers(Ledger ledger, Offload offload) {
        super(ledger);
        this.direct = offload.on("direct");
    }

    @Override
    @NonBlocking
    public Mono<Item> call(int id, int ms) {
        return direct.call(() -> item(id, ms))
                .doFirst(() -> ledger.note(id, Event.CALLED))
                .doOnNext(item -> ledger.note(id, Event.RETURNED));
    }
}
