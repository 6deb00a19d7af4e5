package dev.offload.offloading.transaction;

import java.lang.reflect.Method;
import java.util.Objects;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.NoSuchBeanDefinitionException;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionManager;
import org.springframework.transaction.interceptor.TransactionAspectSupport;
import org.springframework.transaction.interceptor.TransactionAttribute;
import org.springframework.transaction.interceptor.TransactionAttributeSource;
import org.springframework.transaction.interceptor.TransactionInterceptor;
import org.springframework.util.ReflectionUtils;

/** The attribute and the manager that one of Spring's interceptors would use for a method. */
record TransactionSettings(
        TransactionAttribute attribute, @Nullable TransactionManager manager) {
    /** It is protected, for subclasses. Only the interceptor knows its manager's bean name, as in Spring Data. */
    private static final Method DETERMINE_MANAGER = Objects.requireNonNull(ReflectionUtils.findMethod(
            TransactionAspectSupport.class, "determineTransactionManager", TransactionAttribute.class, Class.class));

    static {
        ReflectionUtils.makeAccessible(DETERMINE_MANAGER);
    }

    static @Nullable TransactionSettings of(TransactionInterceptor interceptor, MethodInvocation invocation) {
        Object target = invocation.getThis();
        return of(interceptor, invocation.getMethod(), target == null ? null : AopUtils.getTargetClass(target));
    }

    /** Returns null if the method is not transactional. */
    static @Nullable TransactionSettings of(
            TransactionInterceptor interceptor, Method method, @Nullable Class<?> type) {
        TransactionAttributeSource source = interceptor.getTransactionAttributeSource();
        TransactionAttribute attribute = source == null ? null : source.getTransactionAttribute(method, type);
        if (attribute == null) {
            return null;
        }
        try {
            return new TransactionSettings(attribute, (TransactionManager)
                    ReflectionUtils.invokeMethod(DETERMINE_MANAGER, interceptor, attribute, type));
        } catch (NoSuchBeanDefinitionException e) {
            // Spring will report that itself, when the method is called.
            return new TransactionSettings(attribute, null);
        }
    }

    /** Whether the method begins a thread-bound transaction if its caller has none. */
    boolean begins() {
        int propagation = attribute.getPropagationBehavior();
        return manager instanceof PlatformTransactionManager
                && (propagation == TransactionDefinition.PROPAGATION_REQUIRED
                        || propagation == TransactionDefinition.PROPAGATION_REQUIRES_NEW
                        || propagation == TransactionDefinition.PROPAGATION_NESTED);
    }
}
