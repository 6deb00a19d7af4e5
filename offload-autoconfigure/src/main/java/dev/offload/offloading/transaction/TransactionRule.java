package dev.offload.offloading.transaction;

import dev.offload.offloading.method.Annotations;
import dev.offload.offloading.method.BlockingMethod;
import dev.offload.offloading.method.MethodRule;
import dev.offload.offloading.method.Problem;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.NoSuchBeanDefinitionException;
import org.springframework.beans.factory.annotation.BeanFactoryAnnotationUtils;
import org.springframework.core.ReactiveAdapter;
import org.springframework.core.ResolvableType;
import org.springframework.transaction.ReactiveTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionManager;
import org.springframework.transaction.interceptor.TransactionAttribute;
import org.springframework.transaction.interceptor.TransactionAttributeSource;
import org.springframework.transaction.interceptor.TransactionInterceptor;
import org.springframework.util.StringUtils;

/** Refuses return types that a method's transaction cannot cover. */
public record TransactionRule(ListableBeanFactory beans) implements MethodRule {
    static final String STREAM_FIX =
            "Return a List or a Mono of one, or stream from Offload.stream with a connection that the stream closes.";

    @Override
    public @Nullable Problem check(BlockingMethod method) {
        // A @Bean method is not called through a proxy.
        if (Annotations.isBeanFactory(method.method())) {
            return null;
        }
        for (TransactionInterceptor interceptor : beans.getBeanProvider(TransactionInterceptor.class)) {
            TransactionAttributeSource source = interceptor.getTransactionAttributeSource();
            TransactionAttribute attribute =
                    source == null ? null : source.getTransactionAttribute(method.method(), method.beanClass());
            if (attribute != null) {
                return check(method, attribute.getPropagationBehavior(), manager(method, attribute, interceptor));
            }
        }
        return null;
    }

    private static @Nullable Problem check(
            BlockingMethod method, int propagation, @Nullable TransactionManager manager) {
        ReactiveAdapter adapter = method.adapter();
        if (manager instanceof ReactiveTransactionManager) {
            return adapter != null
                    ? null
                    : method.problem(
                            "it returns a plain value, and its transaction manager is reactive.",
                            "Return a Mono, or name a JDBC or JPA transaction manager in @Transactional.");
        }
        if (manager == null) {
            return null;
        }
        return switch (propagation) {
            case TransactionDefinition.PROPAGATION_SUPPORTS,
                    TransactionDefinition.PROPAGATION_NOT_SUPPORTED,
                    TransactionDefinition.PROPAGATION_NEVER -> null;
            case TransactionDefinition.PROPAGATION_MANDATORY ->
                adapter == null || adapter.getDescriptor().isDeferred()
                        ? null
                        : method.problem(
                                "it demands its caller's transaction, which a future never joins.",
                                "Return a Mono, or let this method begin a transaction.");
            default ->
                method.isMultiValue()
                                || wrapsPublisher(
                                        ResolvableType.forMethodReturnType(method.method(), method.beanClass()), 3)
                        ? method.problem(
                                "its result holds a stream or a lazy body, which would be read after its thread-bound"
                                        + " transaction has committed.",
                                STREAM_FIX)
                        : null;
        };
    }

    private static boolean wrapsPublisher(ResolvableType type, int depth) {
        return depth > 0
                && Arrays.stream(type.getGenerics())
                        .anyMatch(inner ->
                                Publisher.class.isAssignableFrom(inner.toClass()) || wrapsPublisher(inner, depth - 1));
    }

    /** Null where Spring will find none either, and will say so itself. */
    private @Nullable TransactionManager manager(
            BlockingMethod method, TransactionAttribute attribute, TransactionInterceptor interceptor) {
        for (String qualifier : Arrays.asList(
                attribute.getQualifier(), BeanFactoryAnnotationUtils.getQualifierValue(method.beanClass()))) {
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
