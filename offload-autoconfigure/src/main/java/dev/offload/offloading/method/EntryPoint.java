package dev.offload.offloading.method;

import dev.offload.offloading.call.Call;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.springframework.util.ReflectionUtils;

/**
 * A kind of method that {@code @Blocking} can be put on, such as a WebFlux controller's. Each kind is a bean, and the
 * first in bean order that claims a method decides how the annotation takes effect there. These beans are created before
 * all others, so they must not depend on any.
 *
 * <p>The defaults describe an ordinary bean's method: a proxy offloads it, so its result must be asynchronous.
 */
public interface EntryPoint {
    /** The kind of all methods that no bean claims. */
    EntryPoint BEAN_METHOD = (beanClass, method) -> true;

    boolean claims(Class<?> beanClass, Method method);

    /** Whether {@code @Blocking} on the bean's class applies to this method. */
    default boolean isCoveredByClass(Class<?> beanClass, Method method) {
        int modifiers = method.getModifiers();
        if (Annotations.isController(beanClass)
                || !Modifier.isPublic(modifiers)
                || Modifier.isStatic(modifiers)
                || ReflectionUtils.isObjectMethod(method)
                || Annotations.isBeanMethod(method)) {
            return false;
        }
        // An inherited plain method would be refused, and its class may be a library's, where nobody can add
        // @NonBlocking.
        return Annotations.blocking(method.getDeclaringClass()).isPresent() || BlockingMethod.isAsync(method);
    }

    /** Reports why the annotation cannot take effect on this method. Returns null if it can. */
    default @Nullable Problem check(BlockingMethod method) {
        if (Annotations.isBeanMethod(method.method())) {
            return method.problem(
                    "it is a @Bean method that is not declared to return RouterFunction, WebSocketHandler, WebFilter or a Gateway filter.",
                    "Annotate the bean's class or its methods instead.");
        }
        Problem returnType = ReturnTypeRules.asyncResult(method);
        return returnType != null ? returnType : ProxyRules.check(method, true);
    }

    /** Reports what a proxy would break in a class that gets one, whichever of its methods needs it. */
    default Stream<Problem> checkProxied(BlockingClass beanClass) {
        return Stream.empty();
    }

    /** Whether the bean needs a proxy for this method. */
    default boolean needsProxy(BlockingMethod method) {
        return method.isAsync();
    }

    /** Whether a thread-bound transaction stays open for the {@code Mono} that the method returns. */
    default boolean isResultInTransaction(BlockingMethod method) {
        return true;
    }

    /** False if the method stays on the thread that calls it. */
    default boolean isOffloaded(BlockingMethod method) {
        return true;
    }

    /** Returns the publisher that the proxy hands out for an invocation of an asynchronous method. */
    default Publisher<Object> offload(BlockingMethod method, @Nullable Object[] arguments, MethodBody body) {
        return method.offload(call -> body.invoke(call, arguments));
    }

    /** Returns what stands in for the plain result of a {@code @Bean} method or a proxied one, such as a filter. */
    default Object decorate(BlockingMethod method, Object result) {
        return result;
    }

    /** An intercepted method, with all of its other advice. */
    interface MethodBody {
        /** Must be called on the call's thread. What the method throws becomes an error signal. */
        Publisher<Object> invoke(Call call, @Nullable Object[] arguments);
    }
}
