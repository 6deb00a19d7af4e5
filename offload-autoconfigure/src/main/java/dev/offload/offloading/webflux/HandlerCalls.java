package dev.offload.offloading.webflux;

import dev.offload.offloading.call.Call;
import dev.offload.offloading.call.Operation;
import dev.offload.offloading.method.BlockingMethod;
import dev.offload.offloading.web.HandlerCallListener;
import dev.offload.offloading.web.RetryAfter;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.Supplier;
import org.reactivestreams.Publisher;
import org.springframework.http.HttpStatusCode;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.web.reactive.function.server.RouterFunctions;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.util.context.ContextView;

/** Starts the call that handles a request, for controllers and routes alike. */
public final class HandlerCalls {
    private final ServerSupport server;
    private final List<HandlerCallListener> listeners;

    public HandlerCalls(ServerSupport server, List<HandlerCallListener> listeners) {
        this.server = server;
        this.listeners = listeners;
    }

    /** If the call is rejected before it starts, an error response gets {@code Retry-After}. */
    public <T> Mono<T> admit(
            BlockingMethod method,
            ContextView context,
            ServerWebExchange exchange,
            Function<Call, Publisher<T>> handler) {
        ServerHttpResponse response = exchange.getResponse();
        RetryAfter retryAfter = new RetryAfter();
        return method.offloader()
                .<T>request(
                        operation(method, exchange), context, server.submitter(response), retryAfter.observe(handler))
                .doOnError(retryAfter::appliesTo, rejection -> addRetryAfter(response));
    }

    private static Operation operation(BlockingMethod method, ServerWebExchange exchange) {
        return method.entryPoint() instanceof RouterEntryPoint
                ? method.operation()
                        .forRoute(exchange.getRequest().getMethod() + " "
                                + exchange.getAttribute(RouterFunctions.MATCHING_PATTERN_ATTRIBUTE))
                : method.operation();
    }

    /** At the commit the status is known. The application may have answered with something other than an error. */
    static void addRetryAfter(ServerHttpResponse response) {
        response.beforeCommit(() -> Mono.fromRunnable(() -> {
            HttpStatusCode status = response.getStatusCode();
            if (status != null && status.isError() && response.getHeaders().getFirst(RetryAfter.HEADER) == null) {
                response.getHeaders().set(RetryAfter.HEADER, RetryAfter.SECONDS);
            }
        }));
    }

    /** Runs a functional handler as a call. {@link RouteAdapter} then writes its response as part of the same call. */
    <T> Mono<T> route(BlockingMethod method, Function<Call, Publisher<T>> handler) {
        return Mono.deferContextual(context -> {
            CurrentRequest request = CurrentRequest.of(context);
            ServerWebExchange exchange = request == null ? null : request.exchange();
            if (request == null || exchange == null) {
                return method.offloader().mono(method.operation(), handler);
            }
            Call enclosing = request.routeCall;
            if (enclosing != null && enclosing.isOn(method.offloader()) && enclosing == Call.of(context)) {
                return enclosing.continueMono(() -> handler.apply(enclosing));
            }
            Function<Call, Publisher<T>> recorded = call -> {
                request.routeCall = call;
                return handler.apply(call);
            };
            return enclosing == null
                    ? admit(method, context, exchange, recorded)
                    : method.offloader().mono(method.operation(), recorded);
        });
    }

    /** See {@link HandlerCallListener#entered}. */
    void entered(Call call, Map<String, Object> attributes) {
        for (HandlerCallListener listener : listeners) {
            listener.entered(call, attributes);
        }
    }

    /** Subscribes to the rest of a request's handling on its event loop, and cancels it there. */
    Mono<Void> onEventLoop(ServerWebExchange exchange, Supplier<Mono<Void>> rest) {
        Executor loop = server.eventLoop(exchange.getResponse());
        // Unlike subscribeOn, this takes no thread-locals along from the worker.
        return Mono.<Void>create(sink -> loop.execute(sink::success))
                .then(Mono.defer(rest))
                .cancelOn(Schedulers.fromExecutor(loop));
    }

    /** The exchange as the code of a call sees it. */
    ServerWebExchange exchangeFor(Call call, ServerWebExchange exchange) {
        return new OffloadedExchange(exchange, call, server);
    }
}
