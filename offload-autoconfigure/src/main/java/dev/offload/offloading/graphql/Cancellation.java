package dev.offload.offloading.graphql;

import graphql.GraphQLContext;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.springframework.graphql.server.RSocketGraphQlInterceptor;
import org.springframework.graphql.server.RSocketGraphQlRequest;
import org.springframework.graphql.server.RSocketGraphQlResponse;
import org.springframework.graphql.server.WebGraphQlInterceptor;
import org.springframework.graphql.server.WebGraphQlRequest;
import org.springframework.graphql.server.WebGraphQlResponse;
import reactor.core.publisher.Mono;
import reactor.core.publisher.SignalType;
import reactor.core.publisher.Sinks;
import reactor.util.context.Context;

/** Tells an execution's calls that its client has left. Spring makes a future of each field, and never cancels that. */
public final class Cancellation implements WebGraphQlInterceptor, RSocketGraphQlInterceptor {
    private static final String KEY = Cancellation.class.getName();

    /** Completes on cancellation. Spring copies the request's Reactor context into {@code context}. */
    static Mono<Void> of(@Nullable GraphQLContext context) {
        Mono<Void> signal = context == null ? null : context.get(KEY);
        return signal != null ? signal : Mono.never();
    }

    @Override
    public Mono<WebGraphQlResponse> intercept(WebGraphQlRequest request, WebGraphQlInterceptor.Chain chain) {
        return signalled(chain.next(request));
    }

    @Override
    public Mono<RSocketGraphQlResponse> intercept(
            RSocketGraphQlRequest request, RSocketGraphQlInterceptor.Chain chain) {
        return signalled(chain.next(request));
    }

    /** The signal follows Spring's own, so that the engine does not go on to the next field when a call ends. */
    private static <T> Mono<T> signalled(Mono<T> execution) {
        return Mono.defer(() -> {
            Sinks.Empty<Void> cancelled = Sinks.empty();
            // A subscription's fields are fetched after its response, which some operators answer with a cancel.
            AtomicBoolean answered = new AtomicBoolean();
            return execution
                    .doOnNext(response -> answered.set(true))
                    .doFinally(signal -> {
                        if (signal == SignalType.CANCEL && !answered.get()) {
                            cancelled.tryEmitEmpty();
                        }
                    })
                    .contextWrite(Context.of(KEY, cancelled.asMono()));
        });
    }
}
