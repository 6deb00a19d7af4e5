package dev.offload.offloading.graphql;

import dev.offload.offloading.method.Annotations;
import dev.offload.offloading.method.BlockingMethod;
import dev.offload.offloading.method.Problem;
import dev.offload.offloading.web.HandlerEntryPoint;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;
import org.springframework.graphql.data.method.annotation.BatchMapping;
import org.springframework.graphql.data.method.annotation.GraphQlExceptionHandler;
import org.springframework.graphql.data.method.annotation.SchemaMapping;

/**
 * A controller's GraphQL mappings, with any return type. {@link FieldWiring} and {@link OffloadedBatchLoaders} offload
 * them. Federation has no such hook, so an {@code @EntityMapping} method needs a proxy, as an ordinary bean's does.
 */
public final class GraphQlEntryPoint extends HandlerEntryPoint {

    @Override
    public boolean claims(Class<?> beanClass, Method method) {
        return Annotations.isController(beanClass) && (isFieldMapping(method) || isEntityMapping(method));
    }

    static boolean isFieldMapping(Method method) {
        return Annotations.has(method, SchemaMapping.class.getName(), BatchMapping.class.getName());
    }

    private static boolean isEntityMapping(Method method) {
        return Annotations.has(method, "org.springframework.graphql.data.federation.EntityMapping");
    }

    @Override
    public boolean isCoveredByClass(Class<?> beanClass, Method method) {
        return true;
    }

    @Override
    public @Nullable Problem check(BlockingMethod method) {
        return isEntityMapping(method.method()) && !method.isAsync()
                ? method.problem(
                        "an @EntityMapping method that returns a plain value cannot leave its thread.",
                        "Return a Mono, a Flux or a CompletableFuture. In a @Blocking class, exempt it with @NonBlocking.")
                : super.check(method);
    }

    @Override
    protected boolean isCallback(Method method) {
        return isFieldMapping(method)
                || isEntityMapping(method)
                || Annotations.has(method, GraphQlExceptionHandler.class.getName());
    }

    @Override
    public boolean isOffloaded(BlockingMethod method) {
        return true;
    }
}
