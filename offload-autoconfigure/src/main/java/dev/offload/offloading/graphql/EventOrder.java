package dev.offload.offloading.graphql;

import graphql.execution.SubscriptionExecutionStrategy;
import org.springframework.graphql.ExecutionGraphQlRequest;
import org.springframework.graphql.server.RSocketGraphQlInterceptor;
import org.springframework.graphql.server.RSocketGraphQlRequest;
import org.springframework.graphql.server.RSocketGraphQlResponse;
import org.springframework.graphql.server.WebGraphQlInterceptor;
import org.springframework.graphql.server.WebGraphQlRequest;
import org.springframework.graphql.server.WebGraphQlResponse;
import org.springframework.util.function.SingletonSupplier;
import reactor.core.publisher.Mono;

/**
 * Keeps a subscription's events in order. GraphQL Java sends each when its fields are complete, and an offloaded field
 * would let a later event overtake it.
 */
public final class EventOrder implements WebGraphQlInterceptor, RSocketGraphQlInterceptor {
    private final SingletonSupplier<Boolean> needed;

    public EventOrder(Mappings mappings) {
        this.needed = SingletonSupplier.of(mappings::hasAnnotatedMethods);
    }

    @Override
    public Mono<WebGraphQlResponse> intercept(WebGraphQlRequest request, WebGraphQlInterceptor.Chain chain) {
        keepOrder(request);
        return chain.next(request);
    }

    @Override
    public Mono<RSocketGraphQlResponse> intercept(
            RSocketGraphQlRequest request, RSocketGraphQlInterceptor.Chain chain) {
        keepOrder(request);
        return chain.next(request);
    }

    private void keepOrder(ExecutionGraphQlRequest request) {
        if (needed.obtain()) {
            request.configureExecutionInput((input, builder) -> {
                input.getGraphQLContext()
                        .computeIfAbsent(SubscriptionExecutionStrategy.KEEP_SUBSCRIPTION_EVENTS_ORDERED, key -> true);
                return input;
            });
        }
    }
}
