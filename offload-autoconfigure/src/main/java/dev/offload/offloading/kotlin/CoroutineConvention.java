package dev.offload.offloading.kotlin;

import dev.offload.offloading.call.Call;
import dev.offload.offloading.method.BlockingMethod;
import dev.offload.offloading.method.CallingConvention;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import kotlin.coroutines.Continuation;
import kotlin.coroutines.ContinuationKt;
import kotlin.coroutines.CoroutineContext;
import kotlinx.coroutines.Job;
import kotlinx.coroutines.reactor.MonoKt;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.springframework.aop.ProxyMethodInvocation;
import org.springframework.aop.support.AopUtils;
import reactor.core.publisher.Mono;

/** Calls {@code suspend} functions and those that return a {@code Flow}, and any other method as Java does. */
public final class CoroutineConvention implements CallingConvention {
    private final Map<Method, SuspendingFunction> functions = new ConcurrentHashMap<>();

    @Override
    public @Nullable Object invoke(
            BlockingMethod method, Call call, Object target, Method invoked, @Nullable Object[] arguments)
            throws Throwable {
        return method.isSuspending()
                ? function(invoked).invoke(call, target, arguments)
                : CallingConvention.super.invoke(method, call, target, invoked, arguments);
    }

    @Override
    public Object fromPublisher(BlockingMethod method, Publisher<Object> result) {
        return method.returnsFlow()
                ? FlowAdapter.toFlow(result)
                : CallingConvention.super.fromPublisher(method, result);
    }

    /**
     * Spring's proxy awaits the result with the invocation's last argument, and returns it directly if it is there
     * already. A value class is then wrongly boxed in Boot 3, and a JDK proxy wraps a checked exception. Whether that
     * happens is a race with the scheduler, so those callers are always suspended, and resumed from here.
     */
    @Override
    public @Nullable Object toCaller(BlockingMethod method, ProxyMethodInvocation invocation, @Nullable Object result) {
        if (!method.isSuspending()
                || method.isMultiValue()
                || !(function(invocation.getMethod()).returnsValueClass()
                        || AopUtils.isJdkDynamicProxy(invocation.getProxy()))) {
            return result;
        }
        @Nullable Object[] arguments = invocation.getArguments();
        Continuation<Object> caller = SuspendingFunction.callerOf(arguments);
        arguments[arguments.length - 1] = new Detached(caller.getContext().minusKey(Job.Key));
        Mono<?> mono = Mono.from(Objects.requireNonNull(method.adapter()).toPublisher(result));
        ContinuationKt.<Object>startCoroutine(waiting -> MonoKt.awaitSingleOrNull(mono, waiting), caller);
        return Mono.never();
    }

    private SuspendingFunction function(Method method) {
        return functions.computeIfAbsent(method, SuspendingFunction::new);
    }

    /** Takes a caller's place. Nothing resumes or cancels it, but advice that proceeds later still reads its context. */
    private record Detached(CoroutineContext context) implements Continuation<Object> {
        @Override
        public CoroutineContext getContext() {
            return context;
        }

        @Override
        public void resumeWith(Object result) {}
    }
}
