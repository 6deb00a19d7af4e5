package dev.offload.offloading.method;

import dev.offload.offloading.call.Call;
import java.lang.reflect.Method;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.springframework.aop.ProxyMethodInvocation;
import org.springframework.context.i18n.LocaleContextHolder;
import org.springframework.core.ReactiveAdapter;

/**
 * The outermost advice: moves an asynchronous method, and all of its other advice, to the scheduler. Each call invokes
 * the proxy again from there, so that every subscription has an invocation of its own.
 */
@SuppressWarnings("serial")
final class OffloadInterceptor extends BlockingMethodAdvisor {
    private final Predicate<Object> isBeingStubbed;
    private final CallingConvention convention;

    OffloadInterceptor(BlockingClass beanClass, Predicate<Object> isBeingStubbed, CallingConvention convention) {
        super(beanClass);
        this.isBeingStubbed = isBeingStubbed;
        this.convention = convention;
    }

    @Override
    @Nullable
    Object invoke(BlockingMethod method, ProxyMethodInvocation invocation) throws Throwable {
        Call running = Call.current();
        if (running != null && running.takeExpectedMethod(method.operation())) {
            if (LocaleContextHolder.getLocaleContext() == null) {
                running.restoreLocale();
            }
            Invocations.setCall(invocation, running);
            return convention.toCaller(method, invocation, Invocations.proceed(invocation));
        }
        ReactiveAdapter adapter = method.adapter();
        Object target = invocation.getThis();
        if (target != null && isBeingStubbed.test(target)) {
            return invocation.proceed();
        }
        if (adapter == null) {
            Object result = invocation.proceed();
            return result == null ? null : method.entryPoint().decorate(method, result);
        }
        Object proxy = invocation.getProxy();
        Method invoked = invocation.getMethod();
        Publisher<Object> offloaded = method.entryPoint()
                .offload(method, invocation.getArguments().clone(), (call, arguments) -> {
                    call.expectMethod(method.operation());
                    return Invocations.toPublisher(
                            adapter, () -> convention.invoke(method, call, proxy, invoked, arguments.clone()));
                });
        return convention.toCaller(method, invocation, convention.fromPublisher(method, offloaded));
    }
}
