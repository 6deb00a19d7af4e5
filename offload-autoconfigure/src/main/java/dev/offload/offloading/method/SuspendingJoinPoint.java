package dev.offload.offloading.method;

import dev.offload.offloading.call.Call;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.ProxyMethodInvocation;

/** The innermost advice of a {@code suspend} function. Spring's join point would run it on its caller's dispatcher. */
@SuppressWarnings("serial")
final class SuspendingJoinPoint extends BlockingMethodAdvisor {
    private final CallingConvention convention;

    SuspendingJoinPoint(BlockingClass beanClass, CallingConvention convention) {
        super(beanClass);
        this.convention = convention;
    }

    @Override
    public boolean matches(Method method, Class<?> targetClass) {
        BlockingMethod found = beanClass.find(method);
        return found != null && found.isSuspending();
    }

    @Override
    @Nullable
    Object invoke(BlockingMethod method, ProxyMethodInvocation invocation) throws Throwable {
        Call call = Invocations.callOf(invocation);
        Object target = invocation.getThis();
        return call == null || target == null
                ? invocation.proceed()
                : convention.invoke(method, call, target, invocation.getMethod(), invocation.getArguments());
    }
}
