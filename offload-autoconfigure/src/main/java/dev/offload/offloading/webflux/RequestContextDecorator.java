package dev.offload.offloading.webflux;

import org.springframework.core.Ordered;
import org.springframework.http.server.reactive.HttpHandler;
import org.springframework.http.server.reactive.HttpHandlerDecoratorFactory;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Hooks;
import reactor.core.publisher.Mono;

/**
 * Puts each request into its Reactor context. It decorates the whole {@code HttpHandler}, as error handlers run outside
 * the filters. It is also a filter, as only a filter sees the exchange, which knows the locale.
 */
public final class RequestContextDecorator implements HttpHandlerDecoratorFactory, WebFilter, Ordered {
    private final String idHeader;

    public RequestContextDecorator(String idHeader) {
        this.idHeader = idHeader;
    }

    @Override
    public HttpHandler apply(HttpHandler handler) {
        return (request, response) -> {
            CurrentRequest current = new CurrentRequest(request, idHeader);
            Mono<Void> handling = handler.handle(request, response)
                    .doFinally(signal -> current.finish())
                    .contextWrite(current::putInto);
            return Hooks.isAutomaticContextPropagationEnabled() ? handling : recordingSubscriber(handling, current);
        };
    }

    private static Mono<Void> recordingSubscriber(Mono<Void> handling, CurrentRequest request) {
        return new Mono<>() {
            @Override
            public void subscribe(CoreSubscriber<? super Void> subscriber) {
                request.serverSubscriber = subscriber;
                handling.subscribe(subscriber);
            }
        };
    }

    @Override
    public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
        return Mono.deferContextual(context -> {
            CurrentRequest.update(context, exchange);
            return chain.filter(exchange);
        });
    }

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }
}
