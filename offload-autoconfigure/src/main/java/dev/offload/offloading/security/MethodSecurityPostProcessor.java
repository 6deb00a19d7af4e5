package dev.offload.offloading.security;

import dev.offload.offloading.method.BlockingMethod;
import dev.offload.util.MethodNames;
import java.lang.reflect.Method;
import java.util.Map;
import org.aopalliance.intercept.MethodInterceptor;
import org.reactivestreams.Publisher;
import org.springframework.aop.Advisor;
import org.springframework.aop.PointcutAdvisor;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.support.DefaultPointcutAdvisor;
import org.springframework.beans.factory.config.SmartInstantiationAwareBeanPostProcessor;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.KotlinDetector;
import org.springframework.util.Assert;
import org.springframework.util.function.SingletonSupplier;

/**
 * Under {@code @EnableReactiveMethodSecurity}, has Spring Security's blocking interceptors guard the methods that its
 * reactive ones refuse: those that return neither a publisher nor a coroutine's result.
 */
public final class MethodSecurityPostProcessor implements SmartInstantiationAwareBeanPostProcessor {
    /** A bean that {@code @EnableReactiveMethodSecurity} defines. */
    public static final String REACTIVE = "_reactiveMethodSecurityConfiguration";

    private final ConfigurableApplicationContext context;
    private final SingletonSupplier<Map<String, MethodInterceptor>> blocking;

    public MethodSecurityPostProcessor(ConfigurableApplicationContext context) {
        this.context = context;
        this.blocking = SingletonSupplier.of(() -> BlockingInterceptors.obstacle(context.getBeanFactory()) == null
                ? BlockingInterceptors.create(context)
                : Map.of());
    }

    static boolean isReactive(Method method) {
        return Publisher.class.isAssignableFrom(method.getReturnType())
                || KotlinDetector.isSuspendingFunction(method)
                || method.getReturnType().getName().equals("kotlinx.coroutines.flow.Flow");
    }

    @Override
    public Object getEarlyBeanReference(Object bean, String beanName) {
        return postProcessAfterInitialization(bean, beanName);
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String beanName) {
        if (bean instanceof Advised proxy && !proxy.isFrozen()) {
            for (Advisor advisor : proxy.getAdvisors()) {
                for (String name : BlockingInterceptors.NAMES) {
                    if (advisor instanceof PointcutAdvisor pointed
                            && advisor.getAdvice() instanceof MethodInterceptor reactive
                            && reactive == context.getBeanFactory().getSingleton(name)) {
                        proxy.replaceAdvisor(
                                advisor, new DefaultPointcutAdvisor(pointed.getPointcut(), either(reactive, name)));
                    }
                }
            }
        }
        return bean;
    }

    private MethodInterceptor either(MethodInterceptor reactive, String name) {
        return invocation -> {
            Method method = invocation.getMethod();
            MethodInterceptor standIn =
                    isReactive(method) ? null : blocking.obtain().get(name);
            // The reactive one refuses what is left. A check of a future's result would see only the future.
            if (standIn == null || (BlockingInterceptors.checksResult(name) && BlockingMethod.isAsync(method))) {
                return reactive.invoke(invocation);
            }
            Assert.state(
                    CallersUser.isKnown(),
                    () -> MethodNames.of(method.getDeclaringClass().getName(), method.getName())
                            + " is secured and returns a plain value, but this thread does not have its caller's user."
                            + " Call it from a @Blocking method or in Offload.call, or let it return a Mono or a Flux.");
            return standIn.invoke(invocation);
        };
    }
}
