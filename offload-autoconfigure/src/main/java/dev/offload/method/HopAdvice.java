package dev.offload.method;

import dev.offload.hop.Call;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.springframework.aop.ProxyMethodInvocation;
import org.springframework.core.ReactiveAdapter;
import reactor.core.publisher.Mono;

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
            return inPlace(invocation, adapter);
        }
        Function<@Nullable Object[], Publisher<Object>> body = arguments -> {
            invocation.setUserAttribute(CALL, Call.current());
            return proceed(invocation, arguments, adapter);
        };
        Publisher<Object> handled = bridge.get().offload(method, invocation.getArguments(), body);
        return adapter.fromPublisher(
                handled != null ? handled : method.offload(call -> body.apply(invocation.getArguments())));
    }

    private static @Nullable Object inPlace(ProxyMethodInvocation invocation, ReactiveAdapter adapter) {
        invocation.setUserAttribute(CALL, Call.current());
        try {
            return invocation.proceed();
        } catch (RuntimeException | Error unchecked) {
            throw unchecked;
        } catch (Throwable checked) {
            // It may have come out of a Mono in a transaction, and the proxy would wrap it as undeclared.
            return adapter.fromPublisher(Mono.error(checked));
        }
    }
}
