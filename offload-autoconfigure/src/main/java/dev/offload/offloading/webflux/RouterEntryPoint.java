package dev.offload.offloading.webflux;

import dev.offload.offloading.method.Annotations;
import dev.offload.offloading.method.BlockingMethod;
import dev.offload.offloading.web.HandlerEntryPoint;
import java.lang.reflect.Method;
import org.springframework.web.reactive.function.server.RouterFunction;

/** A {@code @Bean} method that returns a {@code RouterFunction}. {@link RouterPostProcessor} offloads its routes. */
public final class RouterEntryPoint extends HandlerEntryPoint {
    @Override
    public boolean claims(Class<?> beanClass, Method method) {
        return method.getReturnType() == RouterFunction.class && Annotations.isBeanFactory(method);
    }

    @Override
    public boolean isOffloaded(BlockingMethod method) {
        return true;
    }
}
