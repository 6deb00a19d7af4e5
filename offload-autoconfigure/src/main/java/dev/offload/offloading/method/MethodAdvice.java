package dev.offload.offloading.method;

import dev.offload.offloading.call.Call;
import java.lang.reflect.Method;
import java.util.Objects;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.springframework.aop.ProxyMethodInvocation;
import org.springframework.aop.interceptor.ExposeInvocationInterceptor;
import org.springframework.aop.support.StaticMethodMatcherPointcutAdvisor;
import org.springframework.core.ReactiveAdapter;
import reactor.core.publisher.Mono;

/** Advice for the annotated methods of one bean class. */
@SuppressWarnings("serial")
abstract class MethodAdvice extends StaticMethodMatcherPointcutAdvisor implements MethodInterceptor {

    /** The invocation attribute that holds its latest {@link Call}. */
    static final String CALL = Call.class.getName();

    private final ClassScan scan;
    private final WebStack web;

    MethodAdvice(ClassScan scan, WebStack web) {
        this.scan = scan;
        this.web = web;
        setAdvice(this);
    }

    @Override
    public boolean matches(Method method, Class<?> targetClass) {
        BlockingMethod found = scan.find(method);
        return found != null && found.needsProxy(web);
    }

    @Override
    public final @Nullable Object invoke(MethodInvocation invocation) throws Throwable {
        return invoke(Objects.requireNonNull(scan.find(invocation.getMethod())), (ProxyMethodInvocation) invocation);
    }

    abstract @Nullable Object invoke(BlockingMethod method, ProxyMethodInvocation invocation) throws Throwable;

    /**
     * Runs the rest of the chain on this thread. It works on a copy, as an invocation remembers how far it has come: a
     * second subscription to the same one would skip interceptors.
     */
    static Publisher<Object> proceed(
            ProxyMethodInvocation invocation, @Nullable Object[] arguments, ReactiveAdapter adapter) {
        try {
            // AspectJ's advice finds the invocation in a thread-local.
            Object result = ExposeInvocationInterceptor.INSTANCE.invoke(invocation.invocableClone(arguments.clone()));
            return result == null ? Mono.empty() : adapter.toPublisher(result);
        } catch (Throwable error) {
            return Mono.error(error);
        }
    }
}
