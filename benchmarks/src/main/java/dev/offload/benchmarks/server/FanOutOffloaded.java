package dev.offload.benchmarks.server;

import dev.offload.Offload;
import java.util.concurrent.CompletableFuture;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** Two blocking calls side by side, in a servlet application with the starter. */
@RestController
public class FanOutOffloaded {

    private final Offload offload;

    FanOutOffloaded(Offload offload) {
        this.offload = offload;
    }

    @GetMapping("/offload")
    Item both(@RequestParam int ms) {
        return Work.twoCalls(call -> CompletableFuture.supplyAsync(call, offload.executor()), ms);
    }
}
