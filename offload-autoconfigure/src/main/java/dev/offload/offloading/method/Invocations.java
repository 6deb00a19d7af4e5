package dev.offload.offloading.method;

import dev.offload.offloading.call.Call;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Method;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.springframework.aop.ProxyMethodInvocation;
import org.springframework.aop.interceptor.ExposeInvocationInterceptor;
import org.springframework.core.ReactiveAdapter;
import reactor.core.publisher.Mono;

/** What the interceptors of one invocation share. */
public final class Invocations {
    private static final String CALL = Call.class.getName();
    private static final ThreadLocal<@Nullable ProxyMethodInvocation> START = new ThreadLocal<>();

    private Invocations() {}

    /** Code that may throw anything, as an intercepted method can. */
    public interface Proceed {
        @Nullable
        Object proceed() throws Throwable;
    }

    /** The call that an invocation runs in. Null if it was not offloaded. */
    public static @Nullable Call callOf(MethodInvocation invocation) {
        return invocation instanceof ProxyMethodInvocation proxied ? (Call) proxied.getUserAttribute(CALL) : null;
    }

    static void setCall(ProxyMethodInvocation invocation, Call call) {
        invocation.setUserAttribute(CALL, call);
    }

    /** Runs an asynchronous method now. What it throws becomes an error signal, and null an empty result. */
    public static Publisher<Object> toPublisher(ReactiveAdapter adapter, Proceed method) {
        try {
            Object result = method.proceed();
            return result == null ? Mono.empty() : adapter.toPublisher(result);
        } catch (Throwable error) {
            return Mono.error(error);
        }
    }

    /** Runs the rest of a chain of interceptors later, on another thread or for a second time. */
    public static @Nullable Object proceedWithCopy(ProxyMethodInvocation invocation) throws Throwable {
        // An invocation remembers how far it has come, and AspectJ's advice finds it in a thread-local.
        ProxyMethodInvocation copy = (ProxyMethodInvocation) invocation.invocableClone();
        return fromStart(copy, () -> ExposeInvocationInterceptor.INSTANCE.invoke(copy));
    }

    static @Nullable Object proceed(ProxyMethodInvocation invocation) throws Throwable {
        return fromStart(invocation, invocation::proceed);
    }

    /** The point in the chain from which interceptors have called each other directly, up to the current one. */
    public static @Nullable ProxyMethodInvocation synchronousStart() {
        return START.get();
    }

    private static @Nullable Object fromStart(ProxyMethodInvocation invocation, Proceed rest) throws Throwable {
        ProxyMethodInvocation outer = START.get();
        if (outer != null
                && callOf(outer) == callOf(invocation)
                && outer.getMethod().equals(invocation.getMethod())) {
            return rest.proceed();
        }
        START.set((ProxyMethodInvocation) invocation.invocableClone());
        try {
            return rest.proceed();
        } finally {
            START.set(outer);
        }
    }

    /** The same invocation, for an interceptor that is to proceed with {@code body} in place of the chain. */
    public static MethodInvocation withBody(MethodInvocation invocation, Proceed body) {
        return new MethodInvocation() {
            @Override
            public @Nullable Object proceed() throws Throwable {
                return body.proceed();
            }

            @Override
            public Method getMethod() {
                return invocation.getMethod();
            }

            @Override
            public @Nullable Object[] getArguments() {
                return invocation.getArguments();
            }

            @Override
            public @Nullable Object getThis() {
                return invocation.getThis();
            }

            @Override
            public AccessibleObject getStaticPart() {
                return invocation.getStaticPart();
            }
        };
    }
}
