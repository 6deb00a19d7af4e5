package dev.offload.offloading.webflux;

import dev.offload.offloading.context.ServedRequests;
import dev.offload.offloading.scheduler.Task;
import org.springframework.core.Ordered;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import reactor.core.publisher.Mono;

/** The last filter. If an earlier one has left the request on a worker, this takes it back to its event loop. */
public final class DispatchFilter implements WebFilter, Ordered {
    private static final String DISPATCHED = DispatchFilter.class.getName();

    private final HandlerCalls calls;

    public DispatchFilter(HandlerCalls calls) {
        this.calls = calls;
    }

    /** Whether the request has passed all filters, so that its handler may have started. */
    static boolean isDispatched(ServerWebExchange exchange) {
        return exchange.getAttributes().containsKey(DISPATCHED);
    }

    @Override
    public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
        exchange.getAttributes().put(DISPATCHED, true);
        ServedRequests.announce();
        return Task.current() == null
                ? chain.filter(exchange)
                : calls.onEventLoop(exchange, () -> chain.filter(exchange));
    }

    @Override
    public int getOrder() {
        return LOWEST_PRECEDENCE;
    }
}
