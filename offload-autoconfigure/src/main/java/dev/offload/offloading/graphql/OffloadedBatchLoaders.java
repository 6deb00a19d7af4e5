package dev.offload.offloading.graphql;

import dev.offload.offloading.method.BlockingMethod;
import graphql.GraphQLContext;
import graphql.execution.DataFetcherResult;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.dataloader.BatchLoaderEnvironment;
import org.dataloader.DataLoaderOptions;
import org.dataloader.DataLoaderRegistry;
import org.springframework.graphql.execution.BatchLoaderRegistry;
import org.springframework.graphql.execution.DefaultBatchLoaderRegistry;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Runs each batch of an annotated {@code @BatchMapping} method as one call. It keeps nothing of its own, and extends
 * Spring's class only so that the bean can still be injected as that.
 */
final class OffloadedBatchLoaders extends DefaultBatchLoaderRegistry {
    private final BatchLoaderRegistry delegate;
    private final Supplier<FieldWiring> wiring;

    OffloadedBatchLoaders(BatchLoaderRegistry delegate, Supplier<FieldWiring> wiring) {
        this.delegate = delegate;
        this.wiring = wiring;
    }

    @Override
    public <K, V> RegistrationSpec<K, V> forName(String name) {
        return new Registration<>(delegate.forName(name), name);
    }

    @Override
    public <K, V> RegistrationSpec<K, V> forTypePair(Class<K> keyType, Class<V> valueType) {
        return delegate.forTypePair(keyType, valueType);
    }

    @Override
    public boolean hasRegistrations() {
        return delegate.hasRegistrations();
    }

    @Override
    public void registerDataLoaders(DataLoaderRegistry registry, GraphQLContext context) {
        delegate.registerDataLoaders(registry, context);
    }

    /** A loader that yields less than it was asked for is an error, even if the client has left. */
    private static <T> Mono<T> offload(
            BlockingMethod method, BatchLoaderEnvironment environment, Supplier<Mono<T>> batch, T ifCancelled) {
        Mono<T> values = method.offloader().mono(method.operation(), call -> {
            method.expectIn(call);
            return batch.get();
        });
        return Mono.firstWithSignal(Cancellation.of(environment.getContext()).thenReturn(ifCancelled), values);
    }

    private final class Registration<K, V> implements RegistrationSpec<K, V> {
        private final RegistrationSpec<K, V> spec;
        private final String name;

        Registration(RegistrationSpec<K, V> spec, String name) {
            this.spec = spec;
            this.name = name;
        }

        @Override
        public RegistrationSpec<K, V> withName(String other) {
            return new Registration<>(spec.withName(other), other);
        }

        @Override
        public RegistrationSpec<K, V> withOptions(Consumer<DataLoaderOptions.Builder> options) {
            return new Registration<>(spec.withOptions(options), name);
        }

        @Override
        public RegistrationSpec<K, V> withOptions(DataLoaderOptions options) {
            return new Registration<>(spec.withOptions(options), name);
        }

        @Override
        public void registerBatchLoader(BiFunction<List<K>, BatchLoaderEnvironment, Flux<V>> loader) {
            spec.registerBatchLoader((keys, environment) -> {
                BlockingMethod method = wiring.get().methodOfBatchLoader(name);
                return method == null
                        ? loader.apply(keys, environment)
                        : offload(
                                        method,
                                        environment,
                                        () -> loader.apply(keys, environment).collectList(),
                                        noValues(keys))
                                .flatMapIterable(values -> values);
            });
        }

        /** A {@code Flux} cannot hold null, and the engine reads an empty result as that. */
        @SuppressWarnings("unchecked")
        private List<V> noValues(List<K> keys) {
            return Collections.nCopies(
                    keys.size(), (V) DataFetcherResult.newResult().build());
        }

        @Override
        public void registerMappedBatchLoader(BiFunction<Set<K>, BatchLoaderEnvironment, Mono<Map<K, V>>> loader) {
            spec.registerMappedBatchLoader((keys, environment) -> {
                BlockingMethod method = wiring.get().methodOfBatchLoader(name);
                return method == null
                        ? loader.apply(keys, environment)
                        : offload(method, environment, () -> loader.apply(keys, environment), Map.of());
            });
        }
    }
}
