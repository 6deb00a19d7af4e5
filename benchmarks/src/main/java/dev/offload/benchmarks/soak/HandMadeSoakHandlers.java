package dev.offload.benchmarks.soak;

import dev.offload.benchmarks.server.Item;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Flux;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/** A control without the starter in which streams wait on another thread, so that clients do leave in the middle. */
@RestController
class HandMadeSoakHandlers extends SoakHandlers {

    private final Scheduler scheduler = Schedulers.newBoundedElastic(40, 100_000, "by-hand", 600, true);

    HandMadeSoakHandlers(Ledger ledger) {
        super(ledger);
    }

    @Override
    public Flux<Item> rows(int id, int ms) {
        return super.rows(id, Traffic.WORK_MILLIS).subscribeOn(scheduler);
    }
}
