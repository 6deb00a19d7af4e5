package dev.offload.offloading.webflux;

import dev.offload.OffloadRejectedException;
import org.springframework.http.HttpStatusCode;
import org.springframework.http.server.reactive.ServerHttpResponse;
import reactor.core.publisher.Mono;

/** Invites a client to try again, but only if its request's handler never started: else it may have had effects. */
final class RetryAfter {

    static final String HEADER = "Retry-After";
    static final String SECONDS = "1";

    private volatile boolean started;

    void started() {
        started = true;
    }

    boolean isDue(Throwable error) {
        return !started && error instanceof OffloadRejectedException;
    }

    void addTo(ServerHttpResponse response, Throwable error) {
        if (isDue(error)) {
            // By then the status is known. The application may have answered with something other than an error.
            response.beforeCommit(() -> Mono.fromRunnable(() -> {
                HttpStatusCode status = response.getStatusCode();
                if (status != null && status.isError() && response.getHeaders().getFirst(HEADER) == null) {
                    response.getHeaders().set(HEADER, SECONDS);
                }
            }));
        }
    }
}
