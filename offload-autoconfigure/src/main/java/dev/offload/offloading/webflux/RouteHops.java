package dev.offload.offloading.webflux;

import dev.offload.offloading.call.Call;
import dev.offload.offloading.method.BlockingMethod;
import dev.offload.offloading.method.RequestBridge;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.springframework.web.reactive.function.server.ServerRequest;
import org.springframework.web.reactive.function.server.ServerResponse;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** Runs a functional handler as a call. {@link RouteAdapter} then writes its response as part of the same call. */
public final class RouteHops implements RequestBridge {

    @Override
    public @Nullable Publisher<Object> offload(
            BlockingMethod method, @Nullable Object[] arguments, Function<@Nullable Object[], Publisher<Object>> body) {
        if (!method.yields(ServerResponse.class)) {
            return null;
        }
        return offload(method, call -> {
            @Nullable Object[] own = arguments.clone();
            for (int i = 0; i < own.length; i++) {
                if (own[i] instanceof ServerRequest request && method.parameterType(i) == ServerRequest.class) {
                    own[i] = OffloadedRequest.of(request, call);
                }
            }
            return body.apply(own);
        });
    }

    static <T> Mono<T> offload(BlockingMethod method, Function<Call, Publisher<T>> handler) {
        return Mono.deferContextual(context -> {
            CurrentRequest request = CurrentRequest.of(context);
            ServerWebExchange exchange = request == null ? null : request.exchange;
            if (request == null || exchange == null) {
                return method.hop().mono(method.operation(), handler);
            }
            Call enclosing = request.routeCall;
            if (enclosing != null && enclosing.isOn(method.hop()) && enclosing == Call.of(context)) {
                return enclosing.resume(() -> handler.apply(enclosing));
            }
            RetryAfter retryAfter = new RetryAfter();
            Mono<T> hop = method.hop().mono(method.operation(), call -> {
                retryAfter.started();
                request.routeCall = call;
                return handler.apply(call);
            });
            return enclosing != null
                    ? hop
                    : ServerLoop.of(exchange.getResponse())
                            .leave(hop)
                            .doOnError(error -> retryAfter.addTo(exchange.getResponse(), error));
        });
    }
}
