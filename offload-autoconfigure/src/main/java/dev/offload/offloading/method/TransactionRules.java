package dev.offload.offloading.method;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.NoSuchBeanDefinitionException;
import org.springframework.beans.factory.annotation.BeanFactoryAnnotationUtils;
import org.springframework.core.ResolvableType;
import org.springframework.transaction.ReactiveTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionManager;
import org.springframework.transaction.interceptor.TransactionAttribute;
import org.springframework.transaction.interceptor.TransactionAttributeSource;
import org.springframework.transaction.interceptor.TransactionInterceptor;
import org.springframework.util.StringUtils;

/** Return types that a method's transaction cannot cover. */
final class TransactionRules {

    private TransactionRules() {}

    static @Nullable Problem check(BlockingMethod blocking, ListableBeanFactory beans) {
        for (TransactionInterceptor interceptor : beans.getBeanProvider(TransactionInterceptor.class)) {
            TransactionAttributeSource source = interceptor.getTransactionAttributeSource();
            TransactionAttribute attribute =
                    source == null ? null : source.getTransactionAttribute(blocking.method, blocking.type);
            if (attribute != null) {
                return check(blocking, attribute, manager(blocking, attribute, interceptor, beans));
            }
        }
        return null;
    }

    private static @Nullable Problem check(
            BlockingMethod blocking, TransactionAttribute attribute, @Nullable TransactionManager manager) {
        String name = blocking.operation().name();
        if (manager instanceof ReactiveTransactionManager) {
            return blocking.isAsync()
                    ? null
                    : new Problem(
                            name,
                            "it returns a plain value, and its transaction manager is reactive.",
                            "Return a Mono, or name a JDBC or JPA transaction manager in @Transactional.");
        }
        boolean begins = switch (attribute.getPropagationBehavior()) {
            case TransactionDefinition.PROPAGATION_SUPPORTS,
                    TransactionDefinition.PROPAGATION_NOT_SUPPORTED,
                    TransactionDefinition.PROPAGATION_NEVER -> false;
            default -> true;
        };
        if (manager == null || !begins) {
            return null;
        }
        if (attribute.getPropagationBehavior() == TransactionDefinition.PROPAGATION_MANDATORY && blocking.isAsync()) {
            return new Problem(
                    name,
                    "it demands its caller's transaction, which stays on the caller's thread.",
                    "Remove @Blocking here and put it on the caller, or let this method begin a transaction.");
        }
        if (blocking.role() == BlockingMethod.Role.HANDLER
                && blocking.isAsync()
                && Arrays.stream(blocking.method.getParameterTypes()).anyMatch(Publisher.class::isAssignableFrom)) {
            return new Problem(
                    name,
                    "an argument of it arrives later, outside its thread-bound transaction.",
                    "Take the value itself, as in @RequestBody Order.");
        }
        if (blocking.isMultiValue()
                || wrapsPublisher(ResolvableType.forMethodReturnType(blocking.method, blocking.type), 3)) {
            return new Problem(
                    name,
                    "its result holds a stream or a lazy body, which would be read after its thread-bound transaction has committed.",
                    WithinTransaction.FLUX_FIX);
        }
        return null;
    }

    private static boolean wrapsPublisher(ResolvableType type, int depth) {
        return depth > 0
                && Arrays.stream(type.getGenerics())
                        .anyMatch(inner ->
                                Publisher.class.isAssignableFrom(inner.toClass()) || wrapsPublisher(inner, depth - 1));
    }

    /** Null where Spring will find none either, and will say so itself. */
    private static @Nullable TransactionManager manager(
            BlockingMethod blocking,
            TransactionAttribute attribute,
            TransactionInterceptor interceptor,
            ListableBeanFactory beans) {
        for (String qualifier :
                Arrays.asList(attribute.getQualifier(), BeanFactoryAnnotationUtils.getQualifierValue(blocking.type))) {
            try {
                if (StringUtils.hasText(qualifier)) {
                    return BeanFactoryAnnotationUtils.qualifiedBeanOfType(beans, TransactionManager.class, qualifier);
                }
            } catch (NoSuchBeanDefinitionException e) {
                // A class's qualifier need not name a transaction manager.
            }
        }
        TransactionManager configured = interceptor.getTransactionManager();
        return configured != null
                ? configured
                : beans.getBeanProvider(TransactionManager.class).getIfUnique();
    }
}
