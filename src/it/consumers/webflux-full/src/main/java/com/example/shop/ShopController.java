package com.example.shop;

import com.example.common.Upstream;
import com.example.common.Where;
import dev.offload.Blocking;
import dev.offload.Offload;
import java.io.IOException;
import java.io.InputStream;
import org.slf4j.MDC;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

@RestController
class ShopController {

    private final Orders orders;
    private final Offload imports;

    ShopController(Orders orders, Offload offload) {
        this.orders = orders;
        this.imports = offload.on("imports");
    }

    /** Boot's own blocking execution leaves a handler that returns a {@code Mono} on the loop. */
    @GetMapping("/plain")
    Mono<Integer> plain(@RequestParam int port) throws IOException {
        try (InputStream reply = Upstream.open(port)) {
            return Mono.just(reply.read());
        }
    }

    @GetMapping("/where")
    String where() {
        return Where.now();
    }

    @Blocking("jdbc")
    @GetMapping("/annotated")
    int annotated(@RequestParam int port) throws IOException {
        try (InputStream reply = Upstream.open(port)) {
            return reply.read();
        }
    }

    @Blocking("jdbc")
    @GetMapping("/me")
    String me() {
        String user = SecurityContextHolder.getContext().getAuthentication().getName();
        return Where.now() + "traceId=%s user=%s ".formatted(MDC.get("traceId"), user);
    }

    @Blocking("jdbc")
    @Transactional
    @PostMapping("/drafts")
    Mono<String> draft(@RequestParam boolean valid) {
        return Mono.fromCallable(() -> {
            orders.add("draft");
            if (!valid) {
                throw new IllegalArgumentException("The draft is not valid");
            }
            return "drafts=" + orders.count("draft");
        });
    }

    @Blocking("jdbc")
    @PostMapping("/orders")
    void order(@RequestParam int port) throws IOException {
        orders.addAfterUpstream(port, "order");
    }

    /** Answers at once, so the web server does not wait for this work when it shuts down. */
    @PostMapping("/imports")
    Mono<Void> startImport(@RequestParam int port) {
        return Mono.fromRunnable(() -> imports.call(() -> {
                    orders.addAfterUpstream(port, "import");
                    return null;
                })
                .subscribe());
    }
}
