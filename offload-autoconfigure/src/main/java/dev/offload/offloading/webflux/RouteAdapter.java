package dev.offload.offloading.webflux;

import dev.offload.offloading.call.Call;
import org.springframework.core.Ordered;
import org.springframework.web.reactive.HandlerAdapter;
import org.springframework.web.reactive.HandlerResult;
import org.springframework.web.reactive.function.server.HandlerFunction;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/**
 * Hands the outcome of a route that was offloaded back to its call, for exception handlers and encoding. A route does
 * not show what it will call, so this sees them all, and leaves the others' outcomes as they are.
 */
public final class RouteAdapter implements HandlerAdapter, Ordered {

    private final HandlerCalls handlerCalls;
    private final ResultWriter resultWriter;

    public RouteAdapter(HandlerCalls handlerCalls, ResultWriter resultWriter) {
        this.handlerCalls = handlerCalls;
        this.resultWriter = resultWriter;
    }

    @Override
    public boolean supports(Object handler) {
        return handler instanceof HandlerFunction;
    }

    @Override
    public Mono<HandlerResult> handle(ServerWebExchange exchange, Object handler) {
        Mono<HandlerResult> outcome = resultWriter.adapterFor(handler).handle(exchange, handler);
        return Mono.deferContextual(context -> {
            CurrentRequest request = CurrentRequest.of(context);
            if (request == null) {
                return outcome;
            }
            request.setExchange(exchange);
            return outcome.materialize().flatMap(signal -> {
                Throwable error = signal.getThrowable();
                Mono<HandlerResult> known = error == null
                        ? Mono.justOrEmpty(signal.get())
                        : Mono.<HandlerResult>error(error).hide();
                Call call = request.routeCall;
                // A route's filter may have given up on the call, and answered in its place.
                return call == null || call.isCancelled()
                        ? known
                        : call.continueMono(() -> {
                            handlerCalls.entered(call, exchange.getAttributes());
                            return resultWriter.respond(call, handlerCalls.exchangeFor(call, exchange), handler, known);
                        });
            });
        });
    }

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }
}
