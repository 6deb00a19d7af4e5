package dev.offload.offloading.method;

import dev.offload.offloading.call.Call;
import java.lang.reflect.Method;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.springframework.aop.ProxyMethodInvocation;
import org.springframework.aop.support.AopUtils;

/** How a proxy invokes an asynchronous method and returns its result. The defaults are Java's. */
public interface CallingConvention {
    CallingConvention JAVA = new CallingConvention() {};

    /** Invokes the method as part of a call. The result is of its {@link BlockingMethod#returnType}. */
    default @Nullable Object invoke(
            BlockingMethod method, Call call, Object target, Method invoked, @Nullable Object[] arguments)
            throws Throwable {
        return AopUtils.invokeJoinpointUsingReflection(target, invoked, arguments);
    }

    /** Converts an offloaded result to the method's {@link BlockingMethod#returnType}. */
    default Object fromPublisher(BlockingMethod method, Publisher<Object> result) {
        return Objects.requireNonNull(Objects.requireNonNull(method.adapter()).fromPublisher(result));
    }

    /** Returns what the outermost advice is to return for this result. */
    default @Nullable Object toCaller(
            BlockingMethod method, ProxyMethodInvocation invocation, @Nullable Object result) {
        return result;
    }
}
