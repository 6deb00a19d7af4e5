package dev.offload.offloading.graphql;

import dev.offload.offloading.method.BlockingMethod;
import dev.offload.offloading.method.MethodRule;
import dev.offload.offloading.method.Problem;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.graphql.execution.GraphQlSource;

/** Refuses annotated methods if the application builds its schema without {@link FieldWiring}. */
public record WiringRule(ObjectProvider<GraphQlSource> sources, FieldWiring wiring) implements MethodRule {

    @Override
    public @Nullable Problem check(BlockingMethod method) {
        // Asking for a lazy source builds it.
        return GraphQlEntryPoint.isFieldMapping(method.method())
                        && sources.stream().findAny().isPresent()
                        && !wiring.isApplied()
                ? method.problem(
                        "the application's own GraphQlSource was built without Offload's RuntimeWiringConfigurer.",
                        "Pass every RuntimeWiringConfigurer bean to its builder's configureRuntimeWiring.")
                : null;
    }
}
