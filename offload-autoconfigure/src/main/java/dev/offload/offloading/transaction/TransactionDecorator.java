package dev.offload.offloading.transaction;

import dev.offload.offloading.call.Call;
import dev.offload.offloading.method.AdviceDecorator;
import dev.offload.offloading.method.BlockingClass;
import dev.offload.offloading.method.BlockingMethod;
import dev.offload.offloading.method.Invocations;
import dev.offload.offloading.web.StreamResults;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.Advisor;
import org.springframework.aop.Pointcut;
import org.springframework.aop.PointcutAdvisor;
import org.springframework.aop.ProxyMethodInvocation;
import org.springframework.aop.support.DefaultPointcutAdvisor;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.interceptor.TransactionInterceptor;

/**
 * Adapts the transaction advice of beans that have annotated methods, so that a transaction covers the {@code Mono} or
 * the {@code Stream} that its method returns.
 *
 * @param clearPersistenceContext detaches the entities that the current transaction has read
 */
public record TransactionDecorator(ApplicationEventPublisher events, Runnable clearPersistenceContext)
        implements AdviceDecorator {
    @Override
    public Advisor decorate(Advisor advisor, BlockingClass beanClass) {
        if (!(advisor.getAdvice() instanceof TransactionInterceptor transactions)) {
            return advisor;
        }
        Pointcut pointcut = advisor instanceof PointcutAdvisor limited ? limited.getPointcut() : Pointcut.TRUE;
        MethodInterceptor others = new MonoTransactionInterceptor(transactions, beanClass, events);
        MethodInterceptor all = invocation -> {
            Call call = Invocations.callOf(invocation);
            // Only a handler is offloaded with a plain result.
            BlockingMethod method = call == null ? null : beanClass.find(invocation.getMethod());
            return call != null && method != null && !method.isAsync() && StreamResults.isStreamed(method)
                    ? stream(transactions, invocation, call)
                    : others.invoke(invocation);
        };
        return new DefaultPointcutAdvisor(pointcut, all);
    }

    private @Nullable Object stream(TransactionInterceptor interceptor, MethodInvocation invocation, Call call)
            throws Throwable {
        TransactionSettings settings = TransactionSettings.of(interceptor, invocation);
        if (call != Call.current()
                || settings == null
                || !settings.begins()
                || !(settings.manager() instanceof PlatformTransactionManager manager)) {
            return interceptor.invoke(invocation);
        }
        return TransactionalStream.invoke(
                new SuspendableTransaction(interceptor, manager, events, (ProxyMethodInvocation) invocation),
                call,
                settings.attribute().isReadOnly() ? clearPersistenceContext : () -> {});
    }
}
