package dev.offload.autoconfigure;

import dev.offload.detection.watchdog.NettyLoops;
import dev.offload.detection.watchdog.Watchdog;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.springframework.beans.BeanUtils;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.util.ReflectionUtils;
import reactor.netty.http.server.HttpServer;

/**
 * Registers a server's loops with the watchdog, taking them from its channels. It uses reflection, because
 * the Netty factory and its customizer are in different packages in Boot 3 and Boot 4.
 */
final class ServerLoopsPostProcessor implements BeanPostProcessor {

    static final String HTTP_SERVER = "reactor.netty.http.server.HttpServer";

    private final ObjectProvider<Watchdog> watchdog;

    ServerLoopsPostProcessor(ObjectProvider<Watchdog> watchdog) {
        this.watchdog = watchdog;
    }

    @Override
    public Object postProcessBeforeInitialization(Object bean, String beanName) {
        for (Class<?> type = bean.getClass(); type != null; type = type.getSuperclass()) {
            if (type.getName().startsWith("org.springframework.boot.")
                    && type.getName().endsWith(".NettyReactiveWebServerFactory")) {
                observe(bean, watchdog.getObject());
            }
        }
        return bean;
    }

    private static void observe(Object factory, Watchdog target) {
        if (target.isEnabled()) {
            // The bound channel is on the group that accepts connections, which need not be the one that serves them.
            addCustomizer(
                    factory,
                    server -> server.doOnBound(bound -> target.watch(NettyLoops.of(bound.channel())))
                            .doOnChannelInit((observer, channel, address) -> target.watch(NettyLoops.of(channel))));
        }
    }

    private static void addCustomizer(Object factory, UnaryOperator<HttpServer> customizer) {
        Method add = Objects.requireNonNull(
                BeanUtils.findMethodWithMinimalParameters(factory.getClass(), "addServerCustomizers"));
        Class<?> type = Objects.requireNonNull(add.getParameterTypes()[0].getComponentType());
        Object customizers = Array.newInstance(type, 1);
        Object proxy = Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (self, method, args) -> method.invoke(customizer, args));
        Array.set(customizers, 0, proxy);
        ReflectionUtils.invokeMethod(add, factory, customizers);
    }
}
