package dev.offload.offloading.graphql;

import dev.offload.OffloadRejectedException;
import graphql.ErrorClassification;
import graphql.GraphQLError;
import graphql.GraphqlErrorBuilder;
import graphql.schema.DataFetchingEnvironment;
import java.util.List;
import java.util.function.Supplier;
import org.springframework.graphql.execution.DataFetcherExceptionResolver;
import org.springframework.graphql.execution.SubscriptionExceptionResolver;
import reactor.core.publisher.Mono;

/** Reports a rejection that the application has not handled as {@code UNAVAILABLE}, and not as an internal error. */
public final class RejectionResolver implements DataFetcherExceptionResolver, SubscriptionExceptionResolver {

    @Override
    public Mono<List<GraphQLError>> resolveException(Throwable error, DataFetchingEnvironment environment) {
        return resolve(error, () -> GraphqlErrorBuilder.newError(environment));
    }

    @Override
    public Mono<List<GraphQLError>> resolveException(Throwable error) {
        return resolve(error, GraphqlErrorBuilder::newError);
    }

    private static Mono<List<GraphQLError>> resolve(Throwable error, Supplier<GraphqlErrorBuilder<?>> builder) {
        return error instanceof OffloadRejectedException
                ? Mono.just(List.of(builder.get()
                        .errorType(ErrorClassification.errorClassification("UNAVAILABLE"))
                        .message("Service Unavailable")
                        .build()))
                : Mono.empty();
    }
}
