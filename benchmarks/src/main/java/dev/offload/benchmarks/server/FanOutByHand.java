package dev.offload.benchmarks.server;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.jvm.ExecutorServiceMetrics;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** Two blocking calls side by side, in a servlet application without the starter. */
@RestController
public class FanOutByHand {

    private final Executor pool;

    FanOutByHand(MeterRegistry registry) {
        pool = ExecutorServiceMetrics.monitor(registry, Executors.newFixedThreadPool(400), "peer");
    }

    @GetMapping("/common")
    Item common(@RequestParam int ms) {
        return Work.twoCalls(CompletableFuture::supplyAsync, ms);
    }

    @GetMapping("/pool")
    Item pool(@RequestParam int ms) {
        return Work.twoCalls(call -> CompletableFuture.supplyAsync(call, pool), ms);
    }
}
