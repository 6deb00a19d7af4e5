package dev.offload.offloading.webflux;

import dev.offload.offloading.context.ReactiveUser;
import org.springframework.core.Ordered;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.ServerWebExchangeDecorator;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import org.springframework.web.server.WebSession;
import reactor.core.publisher.Mono;

/**
 * From here on, a call waits for the request's user. Within Spring Security's filters, or a session store, the call may
 * be the very one that is loading the user, and would wait for itself.
 */
public final class AfterSecurity implements WebFilter, Ordered {

    /** The order of Spring Security's filter chain. */
    private static final int SECURITY = -100;

    @Override
    public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
        ServerWebExchange marked = new ServerWebExchangeDecorator(exchange) {
            @Override
            public Mono<WebSession> getSession() {
                return super.getSession().contextWrite(ReactiveUser::loading);
            }
        };
        return chain.filter(marked).contextWrite(ReactiveUser::loadable);
    }

    @Override
    public int getOrder() {
        return SECURITY + 1;
    }
}
