package dev.offload.offloading.webflux;

import dev.offload.OffloadRejectedException;
import dev.offload.offloading.web.ExceptionHandlers;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.web.bind.annotation.ControllerAdvice;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.reactive.HandlerMapping;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/**
 * Exists where the application has a {@code ResponseEntityExceptionHandler}, and has that report rejections. It comes
 * first, or a handler for any exception would make them a 500, but the application's own handlers still decide.
 */
@ControllerAdvice
@Order(Ordered.HIGHEST_PRECEDENCE)
public final class ProblemDetailAdvice {
    private final ControllerAdapter controllers;
    private final ResultWriter resultWriter;

    public ProblemDetailAdvice(ControllerAdapter controllers, ResultWriter resultWriter) {
        this.controllers = controllers;
        this.resultWriter = resultWriter;
    }

    /** Spring also calls this for an error that has a rejection among its causes. */
    @ExceptionHandler(OffloadRejectedException.class)
    public Mono<Void> handle(Throwable error, ServerWebExchange exchange) {
        Object handler = exchange.getAttribute(HandlerMapping.BEST_MATCHING_HANDLER_ATTRIBUTE);
        return controllers
                .rejections()
                .handle(
                        exchange,
                        handler instanceof HandlerMethod method ? method.createWithResolvedBean() : null,
                        ExceptionHandlers.unwrap(error))
                .flatMap(result -> resultWriter.write(exchange, result))
                .then();
    }
}
