package dev.offload.offloading.transaction;

import dev.offload.offloading.call.Call;
import dev.offload.offloading.call.PinnedThread;
import dev.offload.offloading.method.BlockingClass;
import dev.offload.offloading.method.BlockingMethod;
import dev.offload.offloading.method.Invocations;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Method;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.ProxyMethodInvocation;
import org.springframework.core.ReactiveAdapter;
import org.springframework.transaction.interceptor.TransactionInterceptor;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Signal;

/**
 * Keeps a thread-bound transaction open until the {@code Mono} that its method returns has finished. Spring alone would
 * commit when the method returns, before any of that work. The transaction runs at once, so that it stays inside any
 * advice around it, and again for each further subscription, as a retry makes.
 */
record MonoTransactionInterceptor(TransactionInterceptor delegate, BlockingClass beanClass)
        implements MethodInterceptor {
    @Override
    public @Nullable Object invoke(MethodInvocation invocation) throws Throwable {
        Call call = Invocations.callOf(invocation);
        BlockingMethod method = beanClass.find(invocation.getMethod());
        ReactiveAdapter adapter = method == null ? null : method.adapter();
        if (call == null || adapter == null || !adapter.getDescriptor().isDeferred()) {
            return delegate.invoke(invocation);
        }
        ProxyMethodInvocation rest = (ProxyMethodInvocation) invocation;
        Attempt attempt = new Attempt(rest, adapter, call);
        Object first = attempt.run();
        if (!attempt.awaited) {
            return first;
        }
        AtomicBoolean subscribed = new AtomicBoolean();
        return adapter.fromPublisher(Mono.deferContextual(context -> {
            Call current = Objects.requireNonNullElse(Call.of(context), call);
            boolean again = subscribed.getAndSet(true);
            return Mono.fromDirect(
                    Invocations.toPublisher(adapter, again ? new Attempt(rest, adapter, current)::run : () -> first));
        }));
    }

    /** One transaction. It is the invocation that Spring's interceptor proceeds with. */
    private final class Attempt implements MethodInvocation {
        private final ProxyMethodInvocation rest;
        private final ReactiveAdapter adapter;
        private final Call call;

        /** A reactive transaction manager proceeds only after its interceptor has returned. */
        private volatile boolean interceptorReturned;

        private boolean awaited;

        Attempt(ProxyMethodInvocation rest, ReactiveAdapter adapter, Call call) {
            this.rest = rest;
            this.adapter = adapter;
            this.call = call;
        }

        /** What the method throws is thrown. The error of its {@code Mono}, or of the commit after it, is signalled. */
        @Nullable
        Object run() throws Throwable {
            try {
                return delegate.invoke(this);
            } catch (Throwable error) {
                if (!awaited) {
                    throw error;
                }
                return adapter.fromPublisher(Mono.error(error));
            } finally {
                interceptorReturned = true;
            }
        }

        @Override
        public @Nullable Object proceed() throws Throwable {
            Object result = Invocations.proceedWithCopy(rest);
            if (result == null
                    || interceptorReturned
                    || !TransactionSynchronizationManager.isActualTransactionActive()
                    // The caller's transaction stays open for the whole stream.
                    || (adapter.isMultiValue() && call.joinsTransaction())) {
                return result;
            }
            if (adapter.isMultiValue()) {
                throw new IllegalStateException(call.operation() + " returns a stream, which outlives its transaction. "
                        + TransactionRule.STREAM_FIX);
            }
            awaited = true;
            Signal<Object> outcome = PinnedThread.await(call, Mono.from(adapter.toPublisher(result)));
            Throwable error = outcome.getThrowable();
            if (error != null) {
                // Thrown, so that the rollback rules see it.
                throw error;
            }
            return adapter.fromPublisher(Mono.justOrEmpty(outcome.get()));
        }

        @Override
        public Method getMethod() {
            return rest.getMethod();
        }

        @Override
        public @Nullable Object[] getArguments() {
            return rest.getArguments();
        }

        @Override
        public @Nullable Object getThis() {
            return rest.getThis();
        }

        @Override
        public AccessibleObject getStaticPart() {
            return rest.getStaticPart();
        }
    }
}
