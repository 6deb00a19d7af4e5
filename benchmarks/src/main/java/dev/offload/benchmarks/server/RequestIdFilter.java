package dev.offload.benchmarks.server;

import io.micrometer.context.ContextRegistry;
import org.slf4j.MDC;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import reactor.core.publisher.Mono;

/** Gives a peer under automatic propagation what the starter gives by default: the request's id in the MDC. */
public class RequestIdFilter implements WebFilter {

    private static final String KEY = "requestId";

    RequestIdFilter() {
        ContextRegistry.getInstance()
                .<String>registerThreadLocalAccessor(
                        KEY, () -> MDC.get(KEY), id -> MDC.put(KEY, id), () -> MDC.remove(KEY));
    }

    @Override
    public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
        String header = exchange.getRequest().getHeaders().getFirst("X-Request-Id");
        String id = header == null ? exchange.getRequest().getId() : header;
        return chain.filter(exchange).contextWrite(context -> context.put(KEY, id));
    }
}
