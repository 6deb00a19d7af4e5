package dev.offload.offloading.kotlin;

import kotlinx.coroutines.Dispatchers;
import org.springframework.core.Ordered;
import org.springframework.web.server.CoWebFilter;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import reactor.core.publisher.Mono;

/**
 * Gives the coroutines of requests that are not offloaded their own thread-locals. They are unconfined, so one that an
 * offloaded call resumes, as by unlocking a {@code Mutex}, runs on that call's thread and would see its user.
 */
public final class CoroutineContextFilter implements WebFilter, Ordered {
    @Override
    public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
        return Mono.deferContextual(context -> {
            exchange.getAttributes()
                    .putIfAbsent(
                            CoWebFilter.COROUTINE_CONTEXT_ATTRIBUTE,
                            ThreadLocalsElement.addTo(Dispatchers.getUnconfined(), context));
            return chain.filter(exchange);
        });
    }

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }
}
