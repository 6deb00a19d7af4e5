package dev.offload.offloading.transaction;

import dev.offload.offloading.method.Annotations;
import dev.offload.offloading.method.BlockingMethod;
import dev.offload.offloading.method.MethodRule;
import dev.offload.offloading.method.Problem;
import java.util.Arrays;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.core.ReactiveAdapter;
import org.springframework.core.ReactiveAdapterRegistry;
import org.springframework.core.ResolvableType;
import org.springframework.transaction.ReactiveTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.interceptor.TransactionInterceptor;

/** Refuses return types that a method's transaction cannot cover. */
public record TransactionRule(ListableBeanFactory beans) implements MethodRule {
    @Override
    public @Nullable Problem check(BlockingMethod method) {
        // A @Bean method is not called through a proxy.
        if (Annotations.isBeanMethod(method.method())) {
            return null;
        }
        for (TransactionInterceptor interceptor : beans.getBeanProvider(TransactionInterceptor.class)) {
            TransactionSettings settings = TransactionSettings.of(interceptor, method.method(), method.beanClass());
            if (settings != null) {
                return check(method, settings);
            }
        }
        return null;
    }

    static @Nullable Problem check(BlockingMethod method, TransactionSettings settings) {
        ReactiveAdapter adapter = method.adapter();
        if (settings.manager() instanceof ReactiveTransactionManager) {
            return adapter != null
                    ? null
                    : method.problem(
                            "it returns a plain value, and its transaction manager is reactive.",
                            "Return a Mono, or name a JDBC or JPA transaction manager in @Transactional.");
        }
        if (settings.attribute().getPropagationBehavior() == TransactionDefinition.PROPAGATION_MANDATORY
                && adapter != null
                && !adapter.getDescriptor().isDeferred()) {
            return method.problem(
                    "it demands its caller's transaction, which a future never joins.",
                    "Return a Mono, or let this method begin a transaction.");
        }
        ResolvableType result = BlockingMethod.returnTypeOf(method.beanClass(), method.method());
        // Only a plain handler's Stream is written inside its transaction.
        Predicate<Class<?>> late = type -> isLazy(type)
                || (type == Stream.class
                        && (method.isAsync()
                                || result.toClass().getName().equals("org.springframework.http.HttpEntity")));
        if (settings.begins() && (method.isMultiValue() || wraps(result, late, 3))) {
            return method.problem(
                    "its result holds a stream or a lazy body, which would be read after its thread-bound transaction"
                            + " has committed.",
                    "Return a List or a Mono of one, return a Stream from a controller method, or stream from Offload.stream with a connection that the stream"
                            + " closes.");
        }
        return null;
    }

    private static boolean isLazy(Class<?> type) {
        ReactiveAdapter adapter = ReactiveAdapterRegistry.getSharedInstance().getAdapter(type);
        return adapter != null && adapter.getDescriptor().isDeferred();
    }

    private static boolean wraps(ResolvableType type, Predicate<Class<?>> content, int depth) {
        return depth > 0
                && Arrays.stream(type.getGenerics())
                        .anyMatch(inner -> content.test(inner.toClass()) || wraps(inner, content, depth - 1));
    }
}
