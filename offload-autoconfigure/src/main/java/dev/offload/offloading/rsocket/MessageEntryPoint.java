package dev.offload.offloading.rsocket;

import dev.offload.offloading.method.Annotations;
import dev.offload.offloading.method.BlockingMethod;
import dev.offload.offloading.web.HandlerEntryPoint;
import java.lang.reflect.Method;

/** A controller's message mappings, with any return type. {@link OffloadAcceptorInterceptor} offloads RSocket's. */
public final class MessageEntryPoint extends HandlerEntryPoint {
    private static final String MESSAGING = "org.springframework.messaging.";
    private static final String MESSAGE_MAPPING = MESSAGING + "handler.annotation.MessageMapping";

    @Override
    public boolean claims(Class<?> beanClass, Method method) {
        return Annotations.isController(beanClass) && isMapped(method);
    }

    private static boolean isMapped(Method method) {
        return isMappedByStomp(method)
                || Annotations.has(
                        method,
                        MESSAGING + "rsocket.annotation.ConnectMapping",
                        MESSAGING + "rsocket.service.RSocketExchange");
    }

    static boolean isMappedByStomp(Method method) {
        return Annotations.has(method, MESSAGE_MAPPING, MESSAGING + "simp.annotation.SubscribeMapping");
    }

    @Override
    public boolean isCoveredByClass(Class<?> beanClass, Method method) {
        return true;
    }

    @Override
    protected boolean isCallback(Method method) {
        return isMapped(method) || Annotations.has(method, MESSAGING + "handler.annotation.MessageExceptionHandler");
    }

    @Override
    public boolean isOffloaded(BlockingMethod method) {
        return true;
    }
}
