package dev.offload.offloading.webflux;

import dev.offload.OffloadRejectedException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.RejectedExecutionException;
import org.springframework.core.Ordered;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebExceptionHandler;
import reactor.core.publisher.Mono;

/** Reactor's operators and futures wrap a rejection, which would hide its status from the error handlers. */
public final class RejectionUnwrapper implements WebExceptionHandler, Ordered {

    @Override
    public Mono<Void> handle(ServerWebExchange exchange, Throwable error) {
        Throwable cause = error;
        while (!(cause instanceof OffloadRejectedException)
                && (cause instanceof RejectedExecutionException
                        || cause instanceof CompletionException
                        || cause instanceof ExecutionException)) {
            cause = cause.getCause();
        }
        return Mono.error(cause instanceof OffloadRejectedException ? cause : error);
    }

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }
}
