package dev.offload.offloading.webflux;

import dev.offload.offloading.method.Annotations;
import dev.offload.offloading.method.BlockingMethod;
import dev.offload.offloading.web.HandlerEntryPoint;
import java.lang.reflect.Method;
import org.springframework.web.reactive.function.server.RouterFunction;
import org.springframework.web.reactive.function.server.ServerResponse;

/** A {@code @Bean} method that returns a {@code RouterFunction}. All of its routes are offloaded. */
public final class RouterEntryPoint extends HandlerEntryPoint {
    private final HandlerCalls calls;

    public RouterEntryPoint(HandlerCalls calls) {
        this.calls = calls;
    }

    @Override
    public boolean claims(Class<?> beanClass, Method method) {
        return method.getReturnType() == RouterFunction.class && Annotations.isBeanMethod(method);
    }

    @Override
    public boolean isOffloaded(BlockingMethod method) {
        return true;
    }

    @Override
    public Object decorate(BlockingMethod method, Object routes) {
        return offloaded((RouterFunction<?>) routes, method);
    }

    private <T extends ServerResponse> RouterFunction<T> offloaded(RouterFunction<T> routes, BlockingMethod method) {
        return routes.filter((request, handler) -> calls.route(method, call -> {
            calls.entered(call, request.attributes());
            return handler.handle(new OffloadedRequest(request, call, calls));
        }));
    }
}
