package dev.offload.offloading.transaction;

import dev.offload.offloading.call.Call;
import dev.offload.offloading.method.BlockingClass;
import dev.offload.offloading.method.BlockingMethod;
import dev.offload.offloading.method.Invocations;
import dev.offload.offloading.method.Problem;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.function.Function;
import java.util.function.Supplier;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.springframework.aop.ProxyMethodInvocation;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.core.ReactiveAdapter;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.interceptor.TransactionInterceptor;
import org.springframework.util.Assert;
import reactor.core.publisher.Mono;

/**
 * Gives a method that returns a {@code Mono} a {@link MonoTransaction}, and another for each further subscription, as a
 * retry makes. Spring alone would commit when the method returns, before any of the {@code Mono}'s work.
 */
record MonoTransactionInterceptor(
        TransactionInterceptor delegate, BlockingClass beanClass, ApplicationEventPublisher events)
        implements MethodInterceptor {
    private static final ThreadLocal<@Nullable Retry> RETRY = new ThreadLocal<>();

    /** A further transaction, on its way through the advice around the method. */
    private static final class Retry {
        final MonoTransactionInterceptor interceptor;

        @Nullable
        Publisher<Object> result;

        Retry(MonoTransactionInterceptor interceptor) {
            this.interceptor = interceptor;
        }
    }

    @Override
    public @Nullable Object invoke(MethodInvocation invocation) throws Throwable {
        Call call = Invocations.callOf(invocation);
        BlockingMethod method = beanClass.find(invocation.getMethod());
        ReactiveAdapter adapter = method == null ? null : method.adapter();
        if (call == null
                || method == null
                || adapter == null
                || !adapter.getDescriptor().isDeferred()
                || !method.entryPoint().isResultInTransaction(method)) {
            return delegate.invoke(invocation);
        }
        TransactionSettings settings = TransactionSettings.of(delegate, invocation);
        if (settings == null || !(settings.manager() instanceof PlatformTransactionManager manager)) {
            return delegate.invoke(invocation);
        }
        if (adapter.isMultiValue()) {
            // The audit sees only interceptors that are beans.
            Problem problem = TransactionRule.check(method, settings);
            Assert.state(problem == null, () -> String.valueOf(problem));
            return delegate.invoke(invocation);
        }
        ProxyMethodInvocation rest = (ProxyMethodInvocation) invocation;
        Function<Call, MonoTransaction> transactions = owner ->
                new MonoTransaction(new SuspendableTransaction(delegate, manager, events, rest), adapter, owner);
        Retry retry = RETRY.get();
        if (retry != null && retry.interceptor.equals(this) && retry.result == null) {
            retry.result = Mono.empty();
            retry.result = begin(transactions.apply(call));
            return adapter.fromPublisher(Mono.empty());
        }
        MonoTransaction first = transactions.apply(call);
        Mono<Object> result = first.begin();
        ProxyMethodInvocation outerAdvice = Invocations.synchronousStart();
        return result == null
                ? null
                : adapter.fromPublisher(Mono.deferContextual(context -> first.claim()
                        ? result
                        : Mono.fromDirect(retry(
                                outerAdvice,
                                () -> transactions.apply(Objects.requireNonNullElse(Call.of(context), call))))));
    }

    /**
     * The body runs again, so the advice that surrounded it does too: it may have chosen the database. What that advice
     * returns this time is not subscribed to, as it has decorated the first result already.
     */
    private Publisher<Object> retry(@Nullable ProxyMethodInvocation outerAdvice, Supplier<MonoTransaction> fallback) {
        Retry retry = new Retry(this);
        Retry enclosing = RETRY.get();
        RETRY.set(retry);
        try {
            if (outerAdvice != null) {
                Invocations.proceedWithCopy(outerAdvice);
            }
        } catch (Throwable error) {
            return Mono.error(error);
        } finally {
            RETRY.set(enclosing);
        }
        return retry.result != null ? retry.result : begin(fallback.get());
    }

    private static Mono<Object> begin(MonoTransaction transaction) {
        try {
            Mono<Object> result = transaction.begin();
            return result == null
                    ? Mono.empty()
                    : Mono.defer(() -> transaction.claim() ? result : Mono.error(new CancellationException()));
        } catch (Throwable error) {
            return Mono.error(error);
        }
    }
}
