package com.example.refused;

import java.time.Duration;
import org.springframework.context.annotation.Bean;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.reactive.function.server.RouterFunction;
import org.springframework.web.reactive.function.server.RouterFunctions;
import org.springframework.web.reactive.function.server.ServerResponse;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Each handler calls one of Reactor's blocking methods on a thread that must not block. */
@RestController
public class Refused {

    private static final Mono<String> PRICE = Mono.delay(Duration.ofMillis(1)).thenReturn("42");

    @GetMapping("/direct")
    public String direct() {
        return PRICE.block();
    }

    @GetMapping("/optional")
    public String optional() {
        return PRICE.blockOptional().orElseThrow();
    }

    @GetMapping("/iterable")
    public String iterable() {
        return String.join("", Flux.from(PRICE).toIterable());
    }

    @GetMapping("/later")
    public Mono<String> later() {
        return PRICE.map(_ -> PRICE.block());
    }

    @GetMapping("/swallowed")
    public Mono<String> swallowed() {
        return PRICE.map(_ -> PRICE.block()).onErrorReturn("fallback");
    }

    @GetMapping("/callable")
    public Mono<String> callable() {
        return Mono.fromCallable(() -> PRICE.block());
    }

    @GetMapping("/future")
    public Mono<String> future() {
        return Mono.fromFuture(PRICE.toFuture().thenApply(_ -> PRICE.block()));
    }

    @GetMapping("/repeated")
    public Mono<String> repeated() {
        return PRICE.map(_ -> PRICE.block());
    }

    @GetMapping("/wrapped")
    public String wrapped() {
        try {
            return PRICE.block();
        } catch (IllegalStateException e) {
            throw new IllegalStateException(e);
        }
    }

    @GetMapping("/first")
    public String first() {
        return price();
    }

    @GetMapping("/second")
    public String second() {
        return price();
    }

    @GetMapping("/last")
    public String last() {
        return price();
    }

    @GetMapping("/quoted")
    public String quoted() {
        throw new IllegalStateException("The partner said: block() is blocking, which is not supported in thread x");
    }

    private static String price() {
        return PRICE.block();
    }

    @RestController
    public static class Handled {

        @GetMapping("/handled")
        public String get() {
            return PRICE.block();
        }

        @ExceptionHandler
        public ResponseEntity<String> handle(Exception error) {
            return ResponseEntity.status(HttpStatus.BAD_GATEWAY)
                    .body(error.getClass().getSimpleName());
        }
    }

    public static class Routes {

        @Bean
        RouterFunction<ServerResponse> prices() {
            return RouterFunctions.route()
                    .GET("/route", _ -> ServerResponse.ok().bodyValue(PRICE.block()))
                    .build();
        }
    }

    public static class Filter implements WebFilter {

        @Override
        public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
            if (exchange.getRequest().getPath().value().equals("/filter")) {
                exchange.getAttributes().put("price", PRICE.block());
            }
            return chain.filter(exchange);
        }
    }
}
