package com.example.shop;

import com.example.common.Where;
import dev.offload.Blocking;
import org.springframework.boot.actuate.health.Health;
import org.springframework.boot.actuate.health.ReactiveHealthIndicator;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

@Component
class Boot3HealthIndicator implements ReactiveHealthIndicator {

    @Blocking
    @Override
    public Mono<Health> health() {
        return Mono.just(Health.up().withDetail("where", Where.now()).build());
    }
}
