package dev.offload.offloading.method;

import java.lang.reflect.Method;
import java.util.Objects;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.ProxyMethodInvocation;
import org.springframework.aop.support.StaticMethodMatcherPointcutAdvisor;

/** An interceptor of the annotated methods of one bean class, together with its pointcut. */
@SuppressWarnings("serial")
abstract class BlockingMethodAdvisor extends StaticMethodMatcherPointcutAdvisor implements MethodInterceptor {
    final BlockingClass beanClass;

    BlockingMethodAdvisor(BlockingClass beanClass) {
        this.beanClass = beanClass;
        setAdvice(this);
    }

    @Override
    public boolean matches(Method method, Class<?> targetClass) {
        BlockingMethod found = beanClass.find(method);
        return found != null && found.needsProxy();
    }

    @Override
    public final @Nullable Object invoke(MethodInvocation invocation) throws Throwable {
        BlockingMethod method = Objects.requireNonNull(beanClass.find(invocation.getMethod()));
        return invoke(method, (ProxyMethodInvocation) invocation);
    }

    abstract @Nullable Object invoke(BlockingMethod method, ProxyMethodInvocation invocation) throws Throwable;
}
