package dev.offload.offloading.gateway;

import dev.offload.offloading.method.BlockingMethod;
import dev.offload.offloading.webflux.FilterEntryPoint;
import dev.offload.offloading.webflux.HandlerCalls;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.function.Function;
import org.springframework.cloud.gateway.filter.GatewayFilter;
import org.springframework.cloud.gateway.filter.GatewayFilterChain;
import org.springframework.cloud.gateway.filter.GlobalFilter;
import org.springframework.cloud.gateway.filter.OrderedGatewayFilter;
import org.springframework.cloud.gateway.filter.factory.GatewayFilterFactory;
import org.springframework.core.Ordered;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** A {@code GlobalFilter}, a {@code GatewayFilter}, or a {@code GatewayFilterFactory}, whose filters are offloaded. */
public final class GatewayFilterEntryPoint extends FilterEntryPoint<GatewayFilterChain> {
    public GatewayFilterEntryPoint(HandlerCalls calls) {
        super(calls, GatewayFilterChain.class, List.of(GlobalFilter.class, GatewayFilter.class));
    }

    @Override
    protected boolean createsFilter(Class<?> beanClass, Method method) {
        return super.createsFilter(beanClass, method)
                || (GatewayFilterFactory.class.isAssignableFrom(beanClass)
                        && method.getReturnType() == GatewayFilter.class
                        && Modifier.isPublic(method.getModifiers()));
    }

    @Override
    protected boolean isFilterClass(Class<?> beanClass) {
        return super.isFilterClass(beanClass) || GatewayFilterFactory.class.isAssignableFrom(beanClass);
    }

    @Override
    protected GatewayFilterChain chainOf(Function<ServerWebExchange, Mono<Void>> rest) {
        return rest::apply;
    }

    @Override
    protected Mono<Void> proceed(GatewayFilterChain chain, ServerWebExchange exchange) {
        return chain.filter(exchange);
    }

    @Override
    public Object decorate(BlockingMethod method, Object result) {
        if (method.returnType() == GlobalFilter.class) {
            GlobalFilter filter = (GlobalFilter) result;
            return new OrderedGlobalFilter(
                    (exchange, chain) -> run(method, exchange, chain, filter::filter), orderOf(filter));
        }
        GatewayFilter filter = (GatewayFilter) result;
        GatewayFilter offloaded = (exchange, chain) -> run(method, exchange, chain, filter::filter);
        // Gateway orders any other filter by its position in the route.
        return filter instanceof Ordered ordered ? new OrderedGatewayFilter(offloaded, ordered.getOrder()) : offloaded;
    }

    private record OrderedGlobalFilter(GlobalFilter delegate, int order) implements GlobalFilter, Ordered {
        @Override
        public Mono<Void> filter(ServerWebExchange exchange, GatewayFilterChain chain) {
            return delegate.filter(exchange, chain);
        }

        @Override
        public int getOrder() {
            return order;
        }
    }
}
