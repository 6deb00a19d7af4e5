package dev.offload.sample;

import dev.offload.Blocking;
import dev.offload.Offload;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.web.reactive.function.server.RouterFunction;
import org.springframework.web.reactive.function.server.RouterFunctions;
import org.springframework.web.reactive.function.server.ServerResponse;
import reactor.core.publisher.Flux;

/** A functional route that makes two blocking calls side by side. Every thread logs the same request id. */
@Configuration
class QuoteRoutes {

    private static final Logger log = LoggerFactory.getLogger(QuoteRoutes.class);

    record Quote(String carrier, int days) {}

    @Bean
    @Blocking
    RouterFunction<ServerResponse> quotes(Offload offload) {
        return RouterFunctions.route()
                .GET("/quotes", request -> {
                    log.info("Asking two carriers");
                    return Flux.mergeSequential(offload.call(() -> ask("air", 1)), offload.call(() -> ask("sea", 20)))
                            .collectList()
                            .flatMap(ServerResponse.ok()::bodyValue);
                })
                .build();
    }

    /** Stands for a carrier's blocking client. */
    private static Quote ask(String carrier, int days) throws InterruptedException {
        Thread.sleep(300);
        log.info("Got a quote by {}", carrier);
        return new Quote(carrier, days);
    }
}
