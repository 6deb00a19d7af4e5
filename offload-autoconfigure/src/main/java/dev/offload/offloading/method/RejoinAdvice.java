package dev.offload.offloading.method;

import dev.offload.offloading.call.Call;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.springframework.aop.ProxyMethodInvocation;
import org.springframework.core.ReactiveAdapter;
import org.springframework.util.ClassUtils;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.util.context.ContextView;

/**
 * Follows each other advice. Reactive security, reactive transactions and caches may proceed later, from a thread of
 * their own; this brings the call back to its scheduler without a second admission.
 */
@SuppressWarnings("serial")
final class RejoinAdvice extends MethodAdvice {

    static final boolean TRANSACTIONS = ClassUtils.isPresent(
            "org.springframework.transaction.TransactionManager", RejoinAdvice.class.getClassLoader());

    enum Place {
        AFTER_ADVICE,
        /** Each subscription gets a transaction of its own, and what that throws becomes an error signal. */
        AROUND_TRANSACTION,
        INSIDE_TRANSACTION
    }

    private final Place place;

    RejoinAdvice(ClassScan scan, WebStack web, Place place) {
        super(scan, web);
        this.place = place;
    }

    @Override
    @Nullable
    Object invoke(BlockingMethod method, ProxyMethodInvocation invocation) throws Throwable {
        ReactiveAdapter adapter = method.adapter;
        if (adapter == null) {
            return invocation.proceed();
        }
        Call running = Call.current();
        if (running == null
                || !isOwn(running, method, invocation)
                || (place == Place.AROUND_TRANSACTION && adapter.getDescriptor().isDeferred())) {
            return rejoin(method, adapter, invocation, () -> proceed(invocation, invocation.getArguments(), adapter));
        }
        Object result = invocation.proceed();
        if (place == Place.INSIDE_TRANSACTION) {
            result = WithinTransaction.resolve(method, adapter, result, running);
        }
        return resubscribable(method, adapter, invocation, result);
    }

    /** Advice further out may subscribe to the result again from elsewhere, as a retry with a delay does. */
    static @Nullable Object resubscribable(
            BlockingMethod method, ReactiveAdapter adapter, ProxyMethodInvocation invocation, @Nullable Object result) {
        return result == null || !adapter.getDescriptor().isDeferred()
                ? result
                : rejoin(method, adapter, invocation, () -> adapter.toPublisher(result));
    }

    private static @Nullable Object rejoin(
            BlockingMethod method,
            ReactiveAdapter adapter,
            ProxyMethodInvocation invocation,
            Supplier<Publisher<Object>> rest) {
        Supplier<Publisher<Object>> routed = () -> {
            Call running = Call.current();
            if (running != null && isOwn(running, method, invocation)) {
                return rest.get();
            }
            return method.isMultiValue()
                    ? Flux.deferContextual(
                            context -> callOf(method, invocation, context).resumeMany(rest))
                    : Mono.deferContextual(
                            context -> callOf(method, invocation, context).resume(rest));
        };
        return adapter.fromPublisher(
                method.isMultiValue() ? Flux.defer(routed) : Mono.defer(() -> Mono.fromDirect(routed.get())));
    }

    private static boolean isOwn(Call running, BlockingMethod method, ProxyMethodInvocation invocation) {
        return running.isFor(method.operation()) || running == invocation.getUserAttribute(CALL);
    }

    // The attribute is shared by all subscriptions to one result, so it serves only where the context was lost.
    private static Call callOf(BlockingMethod method, ProxyMethodInvocation invocation, ContextView context) {
        Call call = Call.of(context);
        return call != null && call.isFor(method.operation())
                ? call
                : (Call) Objects.requireNonNull(invocation.getUserAttribute(CALL));
    }
}
