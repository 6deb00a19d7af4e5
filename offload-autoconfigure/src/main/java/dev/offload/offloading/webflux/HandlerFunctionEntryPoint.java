package dev.offload.offloading.webflux;

import dev.offload.offloading.method.BlockingMethod;
import dev.offload.offloading.method.EntryPoint;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.springframework.core.ReactiveAdapter;
import org.springframework.core.ReactiveAdapterRegistry;
import org.springframework.core.ResolvableType;
import org.springframework.web.reactive.function.server.ServerRequest;
import org.springframework.web.reactive.function.server.ServerResponse;

/** A bean's method that returns {@code Mono<ServerResponse>}, and so handles the routes that refer to it. */
public record HandlerFunctionEntryPoint(HandlerCalls calls) implements EntryPoint {
    @Override
    public boolean claims(Class<?> beanClass, Method method) {
        ResolvableType returned = BlockingMethod.returnTypeOf(beanClass, method);
        ReactiveAdapter adapter = ReactiveAdapterRegistry.getSharedInstance().getAdapter(returned.toClass());
        Class<?> value = returned.getGeneric().toClass();
        return adapter != null && !adapter.isMultiValue() && ServerResponse.class.isAssignableFrom(value);
    }

    @Override
    public Publisher<Object> offload(BlockingMethod method, @Nullable Object[] arguments, MethodBody body) {
        Class<?>[] types = method.method().getParameterTypes();
        return calls.route(method, call -> {
            @Nullable Object[] own = arguments.clone();
            for (int i = 0; i < own.length; i++) {
                if (own[i] instanceof ServerRequest request && types[i] == ServerRequest.class) {
                    own[i] = new OffloadedRequest(request, call, calls);
                }
            }
            return body.invoke(call, own);
        });
    }
}
