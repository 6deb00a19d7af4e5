package dev.offload.offloading.webflux;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/** Decorators for Spring's wide interfaces, whose methods differ between the supported versions. */
final class Proxies {

    private static final ClassValue<Class<?>[]> INTERFACES = new ClassValue<>() {
        @Override
        protected Class<?>[] computeValue(Class<?> type) {
            return ClassUtils.getAllInterfacesForClassAsSet(type).stream()
                    .filter(each -> Modifier.isPublic(each.getModifiers()))
                    .toArray(Class<?>[]::new);
        }
    };

    private Proxies() {}

    /** The same object, as far as its public interfaces go, with each result passed through {@code results}. */
    static <T> T of(T target, UnaryOperator<@Nullable Object> results) {
        return of(target, method -> target, results);
    }

    @SuppressWarnings("unchecked")
    static <T> T of(T like, Function<Method, Object> targets, UnaryOperator<@Nullable Object> results) {
        return (T) Proxy.newProxyInstance(
                like.getClass().getClassLoader(), INTERFACES.get(like.getClass()), (proxy, method, arguments) -> {
                    try {
                        return method.getName().equals("equals") && arguments != null
                                ? (Object) (proxy == arguments[0])
                                : results.apply(method.invoke(targets.apply(method), arguments));
                    } catch (InvocationTargetException e) {
                        throw e.getTargetException();
                    }
                });
    }
}
