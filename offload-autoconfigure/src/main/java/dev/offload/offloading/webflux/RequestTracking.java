package dev.offload.offloading.webflux;

import dev.offload.offloading.context.ReactiveUser;
import dev.offload.offloading.context.RequestFacts;
import org.springframework.core.Ordered;
import org.springframework.http.server.reactive.HttpHandler;
import org.springframework.http.server.reactive.HttpHandlerDecoratorFactory;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import reactor.core.publisher.Mono;

/**
 * Puts each request into its Reactor context, for whichever hop it comes to. That is done around the whole handler, as
 * error handlers run outside the filters; only a filter sees the exchange, which knows the locale.
 */
public final class RequestTracking implements HttpHandlerDecoratorFactory, WebFilter, Ordered {

    private final String idHeader;

    public RequestTracking(String idHeader) {
        this.idHeader = idHeader;
    }

    @Override
    public HttpHandler apply(HttpHandler handler) {
        return (request, response) -> handler.handle(
                        request, ServerLoop.of(response).guard(response))
                .contextWrite(context -> context.put(RequestFacts.class, new CurrentRequest(request, idHeader)));
    }

    @Override
    public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
        return Mono.deferContextual(context -> {
            CurrentRequest.update(context, exchange);
            return ReactiveUser.SUPPORTED
                    ? chain.filter(exchange).contextWrite(ReactiveUser::loading)
                    : chain.filter(exchange);
        });
    }

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }
}
