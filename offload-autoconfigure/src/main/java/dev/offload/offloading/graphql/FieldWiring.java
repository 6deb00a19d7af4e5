package dev.offload.offloading.graphql;

import dev.offload.offloading.graphql.Mappings.Mapping;
import dev.offload.offloading.method.BlockingMethod;
import graphql.schema.DataFetcher;
import graphql.schema.FieldCoordinates;
import graphql.schema.idl.FieldWiringEnvironment;
import graphql.schema.idl.RuntimeWiring;
import graphql.schema.idl.WiringFactory;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.graphql.execution.RuntimeWiringConfigurer;
import org.springframework.graphql.execution.SelfDescribingDataFetcher;
import org.springframework.util.StringUtils;

/**
 * Wraps the data fetchers of annotated methods. A {@link WiringFactory} does so inside the wrappers of directives, and
 * leaves the registered fetchers as they are, for Spring's inspection of the schema.
 */
public final class FieldWiring implements RuntimeWiringConfigurer {
    private final Mappings mappings;
    private final Map<String, BlockingMethod> batchLoaders = new ConcurrentHashMap<>();
    private volatile boolean applied;

    public FieldWiring(Mappings mappings) {
        this.mappings = mappings;
    }

    @Override
    public void configure(RuntimeWiring.Builder builder) {}

    /** This is called once every configurer has registered its data fetchers. */
    @Override
    public void configure(RuntimeWiring.Builder builder, List<WiringFactory> factories) {
        applied = true;
        if (!mappings.hasAnnotatedMethods()) {
            return;
        }
        Map<FieldCoordinates, DataFetcher<?>> offloaded = new HashMap<>();
        builder.build()
                .getDataFetchers()
                .forEach((type, fields) -> fields.forEach((field, fetcher) -> {
                    Mapping mapping = fetcher instanceof SelfDescribingDataFetcher<?> described
                            ? mappings.ofField(type, field, described)
                            : null;
                    BlockingMethod method = mapping == null ? null : mapping.annotated();
                    if (mapping == null || method == null) {
                        return;
                    }
                    FieldCoordinates coordinates = FieldCoordinates.coordinates(type, field);
                    if (mapping.info().isBatchMapping()) {
                        // Spring names the loader after the field.
                        batchLoaders.put(coordinates.toString(), method);
                    } else {
                        offloaded.put(
                                coordinates,
                                new OffloadedDataFetcher((SelfDescribingDataFetcher<?>) fetcher, method, mapping));
                    }
                }));
        factories.add(new Factory(offloaded));
    }

    boolean isApplied() {
        return applied;
    }

    @Nullable
    BlockingMethod methodOfBatchLoader(String name) {
        return batchLoaders.get(name);
    }

    private record Factory(Map<FieldCoordinates, DataFetcher<?>> offloaded) implements WiringFactory {
        @Override
        public boolean providesDataFetcher(FieldWiringEnvironment field) {
            return find(field) != null;
        }

        @Override
        public DataFetcher<?> getDataFetcher(FieldWiringEnvironment field) {
            return Objects.requireNonNull(find(field));
        }

        /** Spring registers root fields under {@code Query} and the like, whatever the schema calls these types. */
        private @Nullable DataFetcher<?> find(FieldWiringEnvironment field) {
            String type = field.getParentType().getName();
            Stream<String> operations = field.getRegistry().schemaDefinition().stream()
                    .flatMap(schema -> schema.getOperationTypeDefinitions().stream())
                    .filter(operation -> type.equals(operation.getTypeName().getName()))
                    .map(operation -> StringUtils.capitalize(operation.getName()));
            return Stream.concat(operations, Stream.of(type))
                    .map(name -> FieldCoordinates.coordinates(
                            name, field.getFieldDefinition().getName()))
                    .filter(offloaded::containsKey)
                    .findFirst()
                    .map(offloaded::get)
                    .orElse(null);
        }
    }
}
