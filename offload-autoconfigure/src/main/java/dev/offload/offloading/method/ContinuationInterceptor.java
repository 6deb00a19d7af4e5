package dev.offload.offloading.method;

import dev.offload.offloading.call.Call;
import dev.offload.offloading.context.Caller;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.springframework.aop.ProxyMethodInvocation;
import org.springframework.core.ReactiveAdapter;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.util.context.ContextView;

/**
 * Follows each other advice. Reactive security, reactive transactions, caches and retries may proceed or subscribe
 * later, from a thread of their own. This continues the call on its scheduler, without a second admission.
 */
@SuppressWarnings("serial")
final class ContinuationInterceptor extends BlockingMethodAdvisor {
    ContinuationInterceptor(BlockingClass beanClass) {
        super(beanClass);
    }

    @Override
    @Nullable
    Object invoke(BlockingMethod method, ProxyMethodInvocation invocation) throws Throwable {
        ReactiveAdapter adapter = method.adapter();
        Call call = Invocations.callOf(invocation);
        if (adapter == null || call == null) {
            return invocation.proceed();
        }
        if (Call.current() != call) {
            Supplier<Publisher<Object>> rest =
                    () -> Invocations.toPublisher(adapter, () -> Invocations.proceedWithCopy(invocation));
            return adapter.fromPublisher(inCall(method, call, adapter.isMultiValue(), rest));
        }
        Object result = Invocations.proceed(invocation);
        if (result == null || !adapter.getDescriptor().isDeferred()) {
            return result;
        }
        // A method that is declared to return Publisher must still be seen to return a Mono.
        return result instanceof Mono<?>
                ? inCall(method, call, false, () -> adapter.toPublisher(result))
                : adapter.fromPublisher(
                        inCall(method, call, adapter.isMultiValue(), () -> adapter.toPublisher(result)));
    }

    private static Publisher<Object> inCall(
            BlockingMethod method, Call call, boolean multiValue, Supplier<Publisher<Object>> source) {
        Function<ContextView, Publisher<Object>> routed = context -> {
            Call target = callFor(context, method, call);
            if (target == null) {
                return method.offload(another -> source.get());
            }
            if (target == Call.current()) {
                return source.get();
            }
            return multiValue ? target.continueFlux(source) : target.continueMono(source);
        };
        return multiValue ? Flux.deferContextual(routed) : Mono.deferContextual(routed.andThen(Mono::fromDirect));
    }

    /**
     * Advice may keep the publisher and hand it to later callers, so the subscriber's own call comes first. The
     * invocation's serves where the advice subscribes by itself, with {@code toFuture()} or {@code block()}. Null if a
     * new call is needed.
     */
    private static @Nullable Call callFor(ContextView subscriber, BlockingMethod method, Call invoked) {
        Call enclosing = Call.enclosing(subscriber);
        if (enclosing != null) {
            return enclosing == invoked || enclosing.isFor(method.operation()) ? enclosing : null;
        }
        return Caller.of(subscriber) == null || Call.of(subscriber) != null ? invoked : null;
    }
}
