package dev.offload.offloading.webflux;

import dev.offload.OffloadRejectedException;
import dev.offload.offloading.web.ExceptionHandlers;
import org.jspecify.annotations.Nullable;
import org.springframework.core.Ordered;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebExceptionHandler;
import reactor.core.publisher.Mono;

/**
 * Sees the rejections that no {@code @ExceptionHandler} took. It unwraps them, so that the error handlers find their
 * status, and gives a filter's rejection what a handler's would have.
 *
 * @param problemDetails null unless the application reports its errors as problem details
 */
public record RejectionWebExceptionHandler(@Nullable ProblemDetailAdvice problemDetails)
        implements WebExceptionHandler, Ordered {
    @Override
    public Mono<Void> handle(ServerWebExchange exchange, Throwable thrown) {
        Throwable error = ExceptionHandlers.unwrap(thrown);
        if (!(error instanceof OffloadRejectedException)
                || exchange.getResponse().isCommitted()) {
            return Mono.error(error);
        }
        if (!DispatchFilter.isDispatched(exchange)) {
            HandlerCalls.addRetryAfter(exchange.getResponse());
        }
        return problemDetails == null ? Mono.error(error) : problemDetails.handle(error, exchange);
    }

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }
}
