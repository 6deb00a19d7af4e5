package dev.offload.offloading.method;

import dev.offload.offloading.call.Call;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.springframework.aop.ProxyMethodInvocation;
import org.springframework.core.ReactiveAdapter;

/** The outermost advice: moves the method, and all other advice with it, to the scheduler. */
@SuppressWarnings("serial")
final class HopAdvice extends MethodAdvice {

    private final Supplier<RequestBridge> bridge;

    HopAdvice(ClassScan scan, WebStack web, Supplier<RequestBridge> bridge) {
        super(scan, web);
        this.bridge = bridge;
    }

    @Override
    @Nullable
    Object invoke(BlockingMethod method, ProxyMethodInvocation invocation) throws Throwable {
        ReactiveAdapter adapter = method.adapter;
        Call running = Call.current();
        boolean admitted = running != null && running.takeMethod(method.operation());
        if (running != null && admitted) {
            running.context().restoreLocale();
        }
        if (adapter == null) {
            return invocation.proceed();
        }
        if (admitted) {
            invocation.setUserAttribute(CALL, running);
            return RejoinAdvice.resubscribable(method, adapter, invocation, invocation.proceed());
        }
        Function<@Nullable Object[], Publisher<Object>> body = arguments -> {
            invocation.setUserAttribute(CALL, Call.current());
            return proceed(invocation, arguments, adapter);
        };
        Publisher<Object> handled = bridge.get().offload(method, invocation.getArguments(), body);
        return adapter.fromPublisher(
                handled != null ? handled : method.offload(call -> body.apply(invocation.getArguments())));
    }
}
