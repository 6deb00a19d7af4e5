package com.example.shop;

import com.example.common.Where;
import dev.offload.Blocking;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.ReactiveHealthIndicator;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

@Component
class Boot4HealthIndicator implements ReactiveHealthIndicator {

    @Blocking
    @Override
    public Mono<Health> health() {
        return Mono.just(Health.up().withDetail("where", Where.now()).build());
    }
}
