package dev.offload.offloading.graphql;

import dev.offload.offloading.call.Call;
import dev.offload.offloading.graphql.LoaderDispatcher.Fetch;
import dev.offload.offloading.graphql.Mappings.Mapping;
import dev.offload.offloading.method.BlockingMethod;
import dev.offload.offloading.web.RetryAfter;
import graphql.GraphQLContext;
import graphql.GraphQLError;
import graphql.execution.DataFetcherResult;
import graphql.language.OperationDefinition;
import graphql.schema.DataFetchingEnvironment;
import io.micrometer.context.ContextSnapshot;
import io.micrometer.context.ContextSnapshotFactory;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.springframework.core.ReactiveAdapter;
import org.springframework.core.ResolvableType;
import org.springframework.graphql.execution.ContextPropagationHelper;
import org.springframework.graphql.execution.ReactiveAdapterRegistryHelper;
import org.springframework.graphql.execution.SelfDescribingDataFetcher;
import org.springframework.graphql.execution.SubscriptionPublisherException;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Runs Spring's data fetcher for an annotated method as one call: its arguments, the method and its exception handlers. */
record OffloadedDataFetcher(SelfDescribingDataFetcher<?> delegate, BlockingMethod method, Mapping mapping)
        implements SelfDescribingDataFetcher<Object> {

    @Override
    public Object get(DataFetchingEnvironment environment) {
        RetryAfter start = new RetryAfter();
        if (mapping.info().getTypeName().equalsIgnoreCase("Subscription")) {
            return Flux.using(() -> LoaderDispatcher.begin(environment), fetch -> stream(fetch, start), Fetch::end)
                    .onErrorResume(
                            start::appliesTo,
                            rejection -> handle(rejection, environment)
                                    .flatMap(errors ->
                                            Mono.error(new SubscriptionPublisherException(errors, rejection))));
        }
        // Not eagerly: the value's subscriber goes on to submit the fields below it, which are to share a batch.
        Mono<Object> value = Mono.using(
                        () -> LoaderDispatcher.begin(environment), fetch -> value(fetch, start), Fetch::end, false)
                .onErrorResume(
                        start::appliesTo,
                        rejection -> handle(rejection, environment)
                                .map(errors -> DataFetcherResult.newResult()
                                        .errors(errors)
                                        .build()));
        ReactiveAdapter adapter = method.adapter();
        return adapter != null && adapter.getDescriptor().isDeferred() ? value : toFuture(value, environment);
    }

    /** A directive waits for a future's value, but takes a {@code Mono} for the value. This has the context that Spring gives a {@code Mono}. */
    private static CompletableFuture<Object> toFuture(Mono<Object> value, DataFetchingEnvironment environment) {
        GraphQLContext context = environment.getGraphQlContext();
        ContextSnapshotFactory snapshots = ContextPropagationHelper.getInstance(context);
        ContextSnapshot snapshot = environment.getLocalContext() instanceof GraphQLContext local
                ? snapshots.captureFrom(context, local)
                : snapshots.captureFrom(context);
        return value.contextWrite(snapshot::updateContext).toFuture();
    }

    private Flux<Object> stream(Fetch fetch, RetryAfter start) {
        return method.offloader().flux(method.operation(), start.observe(call -> {
            Object result = invoke(call, fetch);
            fetch.end();
            return ReactiveAdapterRegistryHelper.toSubscriptionFlux(result);
        }));
    }

    /** Spring never cancels a field, so a mutation that has started must not be left half done. */
    private Mono<Object> value(Fetch fetch, RetryAfter start) {
        boolean mutation = fetch.getOperationDefinition().getOperation() == OperationDefinition.Operation.MUTATION;
        AtomicBoolean startDecided = new AtomicBoolean();
        Mono<Object> cancelled = Cancellation.of(fetch.getGraphQlContext())
                .then(Mono.defer(() -> startDecided.getAndSet(true) && mutation ? Mono.never() : Mono.empty()));
        Function<Call, Publisher<Object>> source = call -> subscriber -> {
            ReactiveAdapterRegistryHelper.toMono(startDecided.getAndSet(true) ? null : invoke(call, fetch))
                    .subscribe(subscriber);
            // A coroutine has yet to run, and may load keys until it has its result.
            if (!method.runsCoroutine()) {
                fetch.end();
            }
        };
        return Mono.firstWithSignal(cancelled, method.offloader().mono(method.operation(), start.observe(source)));
    }

    private @Nullable Object invoke(Call call, DataFetchingEnvironment environment) {
        method.expectIn(call);
        try {
            return delegate.get(environment);
        } catch (Exception error) {
            return Mono.error(error);
        }
    }

    /** Spring's data fetcher, which has not run, is what would ask the controller's own exception handlers. */
    private Mono<List<GraphQLError>> handle(Throwable rejection, DataFetchingEnvironment environment) {
        Object controller =
                mapping.info().getHandlerMethod().createWithResolvedBean().getBean();
        return mapping.exceptionHandlers()
                .resolveException(rejection, environment, controller)
                .switchIfEmpty(Mono.error(rejection));
    }

    @Override
    public String getDescription() {
        return delegate.getDescription();
    }

    @Override
    public ResolvableType getReturnType() {
        return delegate.getReturnType();
    }

    @Override
    public Map<String, ResolvableType> getArguments() {
        return delegate.getArguments();
    }

    @Override
    public boolean usesDataLoader() {
        return delegate.usesDataLoader();
    }

    @Override
    public Method asMethod() {
        return mapping.info().getHandlerMethod().getMethod();
    }
}
