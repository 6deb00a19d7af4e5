package dev.offload.method;

import dev.offload.hop.Call;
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

    private final boolean innermost;

    RejoinAdvice(ClassScan scan, WebStack web, boolean innermost) {
        super(scan, web);
        this.innermost = innermost;
    }

    @Override
    @Nullable
    Object invoke(BlockingMethod method, ProxyMethodInvocation invocation) throws Throwable {
        ReactiveAdapter adapter = method.adapter;
        if (adapter == null) {
            return invocation.proceed();
        }
        Call running = Call.current();
        if (running != null && (running.isFor(method.operation()) || running == invocation.getUserAttribute(CALL))) {
            Object result = invocation.proceed();
            return innermost && TRANSACTIONS ? WithinTransaction.resolve(method, adapter, result, running) : result;
        }
        Supplier<Publisher<Object>> rest = () -> proceed(invocation, invocation.getArguments(), adapter);
        return adapter.fromPublisher(
                method.isMultiValue()
                        ? Flux.deferContextual(
                                context -> callOf(method, invocation, context).resumeMany(rest))
                        : Mono.deferContextual(
                                context -> callOf(method, invocation, context).resume(rest)));
    }

    // The attribute is shared by all subscriptions to one result, so it serves only where the context was lost.
    private static Call callOf(BlockingMethod method, ProxyMethodInvocation invocation, ContextView context) {
        Call call = Call.of(context);
        return call != null && call.isFor(method.operation())
                ? call
                : (Call) Objects.requireNonNull(invocation.getUserAttribute(CALL));
    }
}
