package dev.offload.offloading.webflux;

import dev.offload.offloading.call.Call;
import java.util.List;
import java.util.function.Supplier;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.core.MethodParameter;
import org.springframework.core.Ordered;
import org.springframework.util.ClassUtils;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.web.ErrorResponse;
import org.springframework.web.reactive.DispatchExceptionHandler;
import org.springframework.web.reactive.HandlerAdapter;
import org.springframework.web.reactive.HandlerResult;
import org.springframework.web.reactive.HandlerResultHandler;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.util.DisconnectedClientHelper;
import reactor.core.publisher.Mono;

/**
 * Does within a call what {@code DispatcherHandler} would do next: runs the exception handlers and writes the result.
 * An unhandled error goes back to the dispatcher wrapped in a result, or that would try the exception handlers again.
 */
public final class ResultWriter implements HandlerResultHandler, Ordered {

    private static final MethodParameter FAILURE_TYPE =
            new MethodParameter(ClassUtils.getMethod(Supplier.class, "get"), -1);

    private final SingletonSupplier<List<HandlerResultHandler>> resultHandlers;
    private final SingletonSupplier<List<HandlerAdapter>> adapters;

    public ResultWriter(ObjectProvider<HandlerResultHandler> resultHandlers, ObjectProvider<HandlerAdapter> adapters) {
        this.resultHandlers =
                SingletonSupplier.of(() -> resultHandlers.orderedStream().toList());
        this.adapters = SingletonSupplier.of(() -> adapters.orderedStream().toList());
    }

    /** The adapter that would take the handler without this library. */
    HandlerAdapter adapterFor(Object handler) {
        for (HandlerAdapter adapter : adapters.obtain()) {
            if (!(adapter instanceof ControllerAdapter || adapter instanceof RouteAdapter)
                    && adapter.supports(handler)) {
                return adapter;
            }
        }
        throw new IllegalStateException("No HandlerAdapter: " + handler);
    }

    /** Subscribed to on the call's scheduler. */
    Mono<HandlerResult> respond(Call call, ServerWebExchange exchange, Object handler, Mono<HandlerResult> outcome) {
        return outcome.onErrorResume(error -> recover(call, error, () -> applyAdvice(exchange, error)))
                .flatMap(result -> write(call, exchange, result))
                .onErrorResume(error -> unhandled(call, handler, error));
    }

    private Mono<HandlerResult> applyAdvice(ServerWebExchange exchange, Throwable error) {
        Mono<HandlerResult> handled = Mono.error(error);
        for (HandlerAdapter adapter : adapters.obtain()) {
            if (adapter instanceof DispatchExceptionHandler advice) {
                handled = handled.onErrorResume(next -> advice.handleError(exchange, next));
            }
        }
        return handled;
    }

    private Mono<HandlerResult> write(Call call, ServerWebExchange exchange, HandlerResult result) {
        DispatchExceptionHandler own = result.getExceptionHandler();
        Mono<HandlerResult> written = write(exchange, result);
        return own == null
                ? written
                : written.onErrorResume(error -> recover(
                        call, error, () -> own.handleError(exchange, error).flatMap(other -> write(exchange, other))));
    }

    @SuppressWarnings("unchecked") // It is empty.
    Mono<HandlerResult> write(ServerWebExchange exchange, HandlerResult result) {
        for (HandlerResultHandler handler : resultHandlers.obtain()) {
            if (handler.supports(result)) {
                return (Mono<HandlerResult>) (Mono<?>) handler.handleResult(exchange, result);
            }
        }
        return Mono.error(new IllegalStateException("No HandlerResultHandler for " + result.getReturnValue()));
    }

    private static Mono<HandlerResult> recover(Call call, Throwable error, Supplier<Mono<HandlerResult>> handling) {
        return call.isCancelled() ? Mono.error(error) : call.continueMono(handling);
    }

    private static Mono<HandlerResult> unhandled(Call call, Object handler, Throwable error) {
        if (!call.isCancelled()) {
            return Mono.just(new HandlerResult(handler, new Failure(error), FAILURE_TYPE));
        }
        // The client has left. An error that is passed on now gets logged, and WebFlux does not log these kinds.
        boolean unremarkable = DisconnectedClientHelper.isClientDisconnectedException(error)
                || (error instanceof ErrorResponse response
                        && response.getStatusCode().is4xxClientError());
        return unremarkable ? Mono.empty() : Mono.error(error);
    }

    @Override
    public boolean supports(HandlerResult result) {
        return result.getReturnValue() instanceof Failure;
    }

    @Override
    public Mono<Void> handleResult(ServerWebExchange exchange, HandlerResult result) {
        return Mono.justOrEmpty((Failure) result.getReturnValue())
                .flatMap(failure -> Mono.<Void>error(failure.error).hide());
    }

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    private record Failure(Throwable error) {}
}
