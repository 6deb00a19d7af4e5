package com.example.hound;

import dev.offload.Blocking;
import java.util.concurrent.locks.LockSupport;
import org.springframework.boot.autoconfigure.AutoConfigurationPackage;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.WebFilter;
import reactor.core.publisher.Mono;

/** Handlers that block through shared helpers. */
@RestController
@AutoConfigurationPackage
public class Shop {

    private final JdbcTemplate jdbc;

    Shop(JdbcTemplate jdbc) {
        this.jdbc = jdbc;
    }

    @Bean
    static WebFilter audit() {
        return (exchange, chain) -> exchange.getRequest().getQueryParams().containsKey("audit")
                ? Stock.reserveLater().then(Mono.defer(() -> chain.filter(exchange)))
                : chain.filter(exchange);
    }

    @GetMapping("/place")
    String place() {
        return Stock.reserve();
    }

    @GetMapping("/amend")
    String amend() {
        return Stock.reserve();
    }

    @GetMapping("/repeat")
    String repeat() {
        return Stock.reserve();
    }

    @GetMapping("/preorder")
    Mono<String> preorder() {
        return Stock.reserveLater();
    }

    @GetMapping("/backorder")
    Mono<String> backorder() {
        return Stock.reserveLater();
    }

    @GetMapping("/browse")
    String browse() {
        return "tea";
    }

    @GetMapping("/count")
    String count() {
        return jdbc.queryForObject("select 1", String.class);
    }

    @Blocking
    @GetMapping("/count-offloaded")
    String countOffloaded() {
        return count();
    }

    @GetMapping("/deep")
    String deep() {
        return Stock.reserveAtDepth(200);
    }

    static final class Stock {

        private Stock() {}

        static String reserve() {
            LockSupport.parkNanos(1);
            return "reserved";
        }

        /** The call's stack does not show who asked for it. */
        static Mono<String> reserveLater() {
            return Mono.fromCallable(Stock::reserve);
        }

        static String reserveAtDepth(int depth) {
            return depth == 0 ? reserve() : reserveAtDepth(depth - 1);
        }
    }
}
