package dev.offload.offloading.webflux;

import dev.offload.offloading.call.Call;
import dev.offload.offloading.method.Annotations;
import dev.offload.offloading.method.BlockingMethod;
import dev.offload.offloading.method.EntryPoint;
import dev.offload.offloading.method.Problem;
import dev.offload.offloading.method.ProxyRules;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.OrderUtils;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;
import reactor.util.context.ContextView;

/**
 * A kind of filter. Its own code runs as a call, and the rest of its chain on an event loop, outside of that call. It
 * covers a method that takes the exchange and the chain, and a {@code @Bean} method that returns a filter.
 *
 * @param <C> the type of the chain
 */
public abstract class FilterEntryPoint<C> implements EntryPoint {
    private final HandlerCalls calls;
    private final Class<C> chainType;
    private final List<Class<?>> filterTypes;

    protected FilterEntryPoint(HandlerCalls calls, Class<C> chainType, List<Class<?>> filterTypes) {
        this.calls = calls;
        this.chainType = chainType;
        this.filterTypes = filterTypes;
    }

    /** Returns a chain that passes its exchange to {@code rest}. */
    protected abstract C chainOf(Function<ServerWebExchange, Mono<Void>> rest);

    protected abstract Mono<Void> proceed(C chain, ServerWebExchange exchange);

    @Override
    public boolean claims(Class<?> beanClass, Method method) {
        return filters(method) || createsFilter(beanClass, method) || isFilterClass(beanClass);
    }

    private boolean filters(Method method) {
        return method.getReturnType() == Mono.class
                && List.of(method.getParameterTypes()).containsAll(List.of(ServerWebExchange.class, chainType));
    }

    protected boolean createsFilter(Class<?> beanClass, Method method) {
        return filterTypes.contains(method.getReturnType()) && Annotations.isBeanMethod(method);
    }

    protected boolean isFilterClass(Class<?> beanClass) {
        return filterTypes.stream().anyMatch(type -> type.isAssignableFrom(beanClass));
    }

    /** A filter's plain methods, such as {@code getOrder}, are left alone. */
    @Override
    public boolean isCoveredByClass(Class<?> beanClass, Method method) {
        return createsFilter(beanClass, method)
                || (BlockingMethod.isAsync(method) && EntryPoint.super.isCoveredByClass(beanClass, method));
    }

    @Override
    public @Nullable Problem check(BlockingMethod method) {
        if (!createsFilter(method.beanClass(), method.method())) {
            return EntryPoint.super.check(method);
        }
        return method.needsProxy() ? ProxyRules.check(method, true) : null;
    }

    /** A filter's result is the rest of the request, which must not hold its thread and its connection. */
    @Override
    public boolean isResultInTransaction(BlockingMethod method) {
        return !filters(method.method());
    }

    @Override
    public boolean needsProxy(BlockingMethod method) {
        return !Annotations.isBeanMethod(method.method());
    }

    @Override
    public Publisher<Object> offload(BlockingMethod method, @Nullable Object[] arguments, MethodBody body) {
        if (!filters(method.method())) {
            return EntryPoint.super.offload(method, arguments, body);
        }
        List<Class<?>> types = List.of(method.method().getParameterTypes());
        int exchangeIndex = types.indexOf(ServerWebExchange.class);
        int chainIndex = types.indexOf(chainType);
        ServerWebExchange exchange = (ServerWebExchange) Objects.requireNonNull(arguments[exchangeIndex]);
        C chain = chainType.cast(Objects.requireNonNull(arguments[chainIndex]));
        return run(method, exchange, chain, (call, ownExchange, ownChain) -> {
                    @Nullable Object[] own = arguments.clone();
                    own[exchangeIndex] = ownExchange;
                    own[chainIndex] = ownChain;
                    return body.invoke(call, own);
                })
                .cast(Object.class);
    }

    /** For {@link #decorate}: runs a filter that an annotated method has created. */
    protected final Mono<Void> run(
            BlockingMethod method,
            ServerWebExchange exchange,
            C chain,
            BiFunction<ServerWebExchange, C, Mono<Void>> filter) {
        return run(method, exchange, chain, (call, ownExchange, ownChain) -> filter.apply(ownExchange, ownChain));
    }

    protected static int orderOf(Object filter) {
        return filter instanceof Ordered ordered
                ? ordered.getOrder()
                : OrderUtils.getOrder(filter.getClass(), Ordered.LOWEST_PRECEDENCE);
    }

    private Mono<Void> run(BlockingMethod method, ServerWebExchange exchange, C chain, Filter<C> filter) {
        return Mono.deferContextual(context -> {
            CurrentRequest.update(context, exchange);
            return calls.<Mono<Void>>admit(method, context, exchange, call -> {
                        Rest rest = new Rest(call, context, exchange, chain);
                        Publisher<?> result = filter.apply(call, rest.ownExchange, chainOf(rest));
                        // A filter that only passes the request on has nothing left to do on its scheduler.
                        Mono<Void> bare = rest.unwrap(result);
                        return bare != null
                                ? Mono.just(bare)
                                : Mono.from(result).then(Mono.empty());
                    })
                    .flatMap(Function.identity());
        });
    }

    private interface Filter<C> {
        Publisher<?> apply(Call call, ServerWebExchange exchange, C chain);
    }

    /** The rest of the chain, as one call of a filter sees it. */
    private final class Rest implements Function<ServerWebExchange, Mono<Void>> {
        final FilterExchange ownExchange;
        private final Call call;
        private final ContextView outside;
        private final C chain;
        private volatile Map.@Nullable Entry<Mono<Void>, Mono<Void>> last;

        Rest(Call call, ContextView outside, ServerWebExchange exchange, C chain) {
            this.ownExchange = new FilterExchange(exchange, call, calls.exchangeFor(call, exchange));
            this.call = call;
            this.outside = outside;
            this.chain = chain;
        }

        @Override
        public Mono<Void> apply(ServerWebExchange passed) {
            ServerWebExchange next = passed == ownExchange ? ownExchange.getDelegate() : passed;
            Mono<Void> bare = calls.onEventLoop(next, () -> proceed(chain, next));
            // A leaving client cancels the chain at once. The filter hears of it when its scheduler has room.
            Mono<Void> inCall = call.publish(bare.contextWrite(inside -> call.contextOutside(inside, outside))
                    .takeUntilOther(call.cancellation())
                    .then(Mono.defer(() -> call.isCancelled() ? Mono.never() : Mono.empty())));
            last = Map.entry(inCall, bare);
            return inCall;
        }

        /** If the filter returned the chain's {@code Mono} unchanged, returns one that ends without rejoining the call. */
        @Nullable
        Mono<Void> unwrap(Publisher<?> result) {
            Map.Entry<Mono<Void>, Mono<Void>> known = last;
            return known != null && known.getKey() == result ? known.getValue() : null;
        }
    }
}
