package dev.offload.offloading.kotlin;

import dev.offload.offloading.call.Call;
import dev.offload.offloading.context.Caller;
import java.util.Objects;
import kotlin.coroutines.CoroutineContext;
import kotlin.coroutines.EmptyCoroutineContext;
import kotlinx.coroutines.flow.Flow;
import kotlinx.coroutines.reactive.ReactiveFlowKt;
import kotlinx.coroutines.reactor.ReactorFlowKt;
import org.reactivestreams.Publisher;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.core.ReactiveAdapter;
import org.springframework.core.ReactiveAdapterRegistry;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.util.context.ContextView;

/**
 * Makes Spring collect a {@code Flow} on the scheduler if its subscriber is in a call. A response's body can hide a flow
 * from all advice, but Spring always converts it through a {@link ReactiveAdapterRegistry}. A request's other
 * flows stay unconfined, and get their own thread-locals for the reason that {@link CoroutineContextFilter} gives.
 */
public final class FlowAdapter implements BeanPostProcessor {
    /** Stands for a flow's null on its way to {@link #toFlow}. */
    private static final Object NULL = new Object();

    /** An error as the last element, so that it cannot overtake those that are buffered. */
    private record Failure(Throwable error) {}

    static {
        // Routes and advice use this one. The adapter holds no state, and so is never removed.
        registerWith(ReactiveAdapterRegistry.getSharedInstance());
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String beanName) {
        if (bean instanceof ReactiveAdapterRegistry registry
                && registry != ReactiveAdapterRegistry.getSharedInstance()) {
            registerWith(registry);
        }
        return bean;
    }

    private static void registerWith(ReactiveAdapterRegistry registry) {
        ReactiveAdapter standard = registry.getAdapter(Flow.class);
        if (standard != null) {
            registry.registerReactiveTypeOverride(
                    standard.getDescriptor(), flow -> toPublisher(flow, standard), standard::fromPublisher);
        }
    }

    private static Publisher<Object> toPublisher(Object flow, ReactiveAdapter standard) {
        // Spring's adapter captures the thread-locals of the thread that converts.
        Publisher<Object> outsideRequests = standard.toPublisher(flow);
        return Flux.deferContextual(subscriber -> {
            Call call = Call.enclosing(subscriber);
            if (call != null) {
                return collectIn(call, subscriber, flow, collectorOf(subscriber));
            }
            return Caller.requestOf(subscriber) == null
                    ? outsideRequests
                    : asFlux(flow, ThreadLocalsElement.addTo(EmptyCoroutineContext.INSTANCE, subscriber));
        });
    }

    static Flux<Object> collectIn(Call call, ContextView subscriber, Object flow, CoroutineContext inherited) {
        boolean backToFlow = subscriber.hasKey(CoroutineContext.class);
        return asFlux(backToFlow ? withoutNulls(flow) : flow, CallDispatcher.contextFor(call, subscriber, inherited));
    }

    private static Flow<Object> withoutNulls(Object flow) {
        return (collector, continuation) -> ((Flow<?>) flow)
                .collect(
                        (element, emitting) -> collector.emit(element == null ? NULL : element, emitting),
                        continuation);
    }

    @SuppressWarnings("unchecked")
    private static Flux<Object> asFlux(Object flow, CoroutineContext context) {
        return ReactorFlowKt.asFlux((Flow<Object>) flow, context);
    }

    /** Hands the collector's coroutine context to the flow behind the publisher, as {@code flowOn} would. */
    static Flow<Object> toFlow(Publisher<Object> publisher) {
        return (collector, continuation) -> ReactiveFlowKt.asFlow(Flux.from(publisher)
                        .contextWrite(context -> context.put(CoroutineContext.class, continuation.getContext()))
                        .onErrorResume(error -> Mono.just(new Failure(error))))
                .collect(
                        (element, emitting) -> {
                            if (element instanceof Failure failure) {
                                throw SuspendingFunction.unchecked(failure.error);
                            }
                            return collector.emit(element == NULL ? null : element, emitting);
                        },
                        continuation);
    }

    private static CoroutineContext collectorOf(ContextView subscriber) {
        return Objects.requireNonNull(
                subscriber.<CoroutineContext>getOrDefault(CoroutineContext.class, EmptyCoroutineContext.INSTANCE));
    }
}
