package dev.offload.offloading.security;

import org.springframework.core.Ordered;
import org.springframework.security.core.context.SecurityContext;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.ServerWebExchangeDecorator;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import org.springframework.web.server.WebSession;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;

/**
 * Follows Spring Security's filters. From here on, a call waits for the request's user. Within those filters, or in a
 * session store, the call may be the very one that is loading the user, and would wait for itself.
 */
public final class UserWebFilter implements WebFilter, Ordered {
    /** The order of Spring Security's filter chain. */
    private static final int SECURITY = -100;

    @Override
    public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
        ServerWebExchange decorated = new ServerWebExchangeDecorator(exchange) {
            @Override
            public Mono<WebSession> getSession() {
                return super.getSession().contextWrite(UserLookUp::inProgress);
            }
        };
        return chain.filter(decorated).contextWrite(UserWebFilter::allowWaiting);
    }

    private static Context allowWaiting(Context context) {
        Context allowed = UserLookUp.allowed(context);
        if (!allowed.hasKey(UserContributor.HOLDER)) {
            allowed = allowed.put(UserContributor.HOLDER, new RequestUser());
        }
        Mono<SecurityContext> user = context.getOrDefault(SecurityContext.class, null);
        return user == null ? allowed : allowed.put(SecurityContext.class, UserContributor.guarded(user));
    }

    @Override
    public int getOrder() {
        return SECURITY + 1;
    }
}
