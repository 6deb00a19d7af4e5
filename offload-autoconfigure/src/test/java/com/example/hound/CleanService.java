package com.example.hound;

import dev.offload.Blocking;
import dev.offload.Offload;
import jakarta.validation.Valid;
import jakarta.validation.constraints.Email;
import jakarta.validation.constraints.NotBlank;
import java.security.Principal;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.UUID;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.autoconfigure.AutoConfigurationPackage;
import org.springframework.context.annotation.Bean;
import org.springframework.http.HttpMethod;
import org.springframework.http.MediaType;
import org.springframework.security.config.Customizer;
import org.springframework.security.config.web.server.ServerHttpSecurity;
import org.springframework.security.web.server.SecurityWebFilterChain;
import org.springframework.security.web.server.util.matcher.ServerWebExchangeMatchers;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.reactive.function.client.WebClient;
import org.springframework.web.server.WebSession;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** What an ordinary service does on its event loops, none of which is the application's blocking. */
@RestController
@AutoConfigurationPackage
public class CleanService {

    private static final Logger log = LoggerFactory.getLogger(CleanService.class);

    private final WebClient client;
    private final Offload offload;

    public record NewOrder(@NotBlank String item, @Email String email) {}

    public record Order(UUID id, String item, ZonedDateTime placed) {}

    CleanService(WebClient.Builder client, Offload offload) {
        this.offload = offload;
        this.client = client.build();
    }

    @Bean
    static SecurityWebFilterChain security(ServerHttpSecurity http) {
        return http.authorizeExchange(paths ->
                        paths.pathMatchers("/me").authenticated().anyExchange().permitAll())
                .httpBasic(Customizer.withDefaults())
                .formLogin(Customizer.withDefaults())
                .csrf(csrf -> csrf.requireCsrfProtectionMatcher(
                        ServerWebExchangeMatchers.pathMatchers(HttpMethod.POST, "/login")))
                .build();
    }

    @PostMapping("/orders")
    Order place(@Valid @RequestBody NewOrder order) {
        log.debug("Placing {}", order);
        return new Order(UUID.randomUUID(), order.item(), ZonedDateTime.now(ZoneId.of("Europe/Paris")));
    }

    @GetMapping("/me")
    String me(Principal user, WebSession session) {
        log.info("Signed in", new IllegalStateException("with a stack trace"));
        session.start();
        return user.getName();
    }

    @GetMapping("/relay")
    Mono<Order> relay(@RequestParam int port) {
        return client.post()
                .uri("http://localhost:{port}/orders", port)
                .bodyValue(new NewOrder("tea", "a@example.com"))
                .retrieve()
                .bodyToMono(Order.class)
                .timeout(Duration.ofSeconds(30));
    }

    @GetMapping(path = "/events", produces = MediaType.TEXT_EVENT_STREAM_VALUE)
    Flux<Integer> events() {
        return Flux.range(0, 3).delayElements(Duration.ofMillis(1));
    }

    @Blocking
    @PostMapping("/offloaded")
    Order offloaded(@Valid @RequestBody NewOrder order) throws InterruptedException {
        Thread.sleep(1);
        return place(order);
    }

    /** Queues, runs, rejects and cancels, all from a loop. */
    @GetMapping("/overload")
    Mono<Long> overload() {
        Offload narrow = offload.on("narrow");
        return Flux.range(0, 50)
                .flatMap(i -> narrow.run(Parking::park)
                        .thenReturn(i)
                        .timeout(Duration.ofMillis(i))
                        .onErrorComplete())
                .concatWith(offload.stream(() -> Stream.of(1, 2, 3)))
                .count();
    }

    @GetMapping("/broken")
    String broken() {
        throw new IllegalStateException("broken on purpose");
    }
}
