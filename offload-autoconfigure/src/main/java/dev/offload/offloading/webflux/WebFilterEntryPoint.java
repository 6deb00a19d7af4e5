package dev.offload.offloading.webflux;

import dev.offload.offloading.method.BlockingMethod;
import java.util.List;
import java.util.function.Function;
import org.springframework.core.Ordered;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import reactor.core.publisher.Mono;

/** A {@code WebFilter}. */
public final class WebFilterEntryPoint extends FilterEntryPoint<WebFilterChain> {
    public WebFilterEntryPoint(HandlerCalls calls) {
        super(calls, WebFilterChain.class, List.of(WebFilter.class));
    }

    @Override
    protected WebFilterChain chainOf(Function<ServerWebExchange, Mono<Void>> rest) {
        return rest::apply;
    }

    @Override
    protected Mono<Void> proceed(WebFilterChain chain, ServerWebExchange exchange) {
        return chain.filter(exchange);
    }

    @Override
    public Object decorate(BlockingMethod method, Object result) {
        WebFilter filter = (WebFilter) result;
        return new OrderedFilter((exchange, chain) -> run(method, exchange, chain, filter::filter), orderOf(filter));
    }

    private record OrderedFilter(WebFilter delegate, int order) implements WebFilter, Ordered {
        @Override
        public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
            return delegate.filter(exchange, chain);
        }

        @Override
        public int getOrder() {
            return order;
        }
    }
}
