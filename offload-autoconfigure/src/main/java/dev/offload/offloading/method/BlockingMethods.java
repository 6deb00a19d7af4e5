package dev.offload.offloading.method;

import dev.offload.offloading.call.Offloaders;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.support.AopUtils;
import org.springframework.core.DecoratingProxy;
import org.springframework.util.ClassUtils;

/** The application's annotated methods. It holds one entry for each bean class. */
public final class BlockingMethods {
    final Supplier<Offloaders> offloaders;
    private final List<EntryPoint> entryPoints;
    private final Map<Class<?>, BlockingClass> classes = new ConcurrentHashMap<>();

    /** {@code offloaders} is not called while beans are being post-processed. */
    public BlockingMethods(List<EntryPoint> entryPoints, Supplier<Offloaders> offloaders) {
        this.entryPoints = entryPoints;
        this.offloaders = offloaders;
    }

    public @Nullable BlockingMethod find(Method method, Class<?> beanClass) {
        return ofClass(beanClass).find(method);
    }

    /** Looks behind the bean's proxy, if it has one. */
    public @Nullable BlockingMethod findInBean(Method method, Object bean) {
        return ofBean(bean).find(method);
    }

    /** Asks for the bean, which may be lazy, only if its type is a JDK proxy's and so hides its class. */
    public @Nullable BlockingMethod findInHandler(Method method, Class<?> type, Supplier<Object> bean) {
        return Proxy.isProxyClass(type) ? findInBean(method, bean.get()) : find(method, type);
    }

    public Stream<BlockingMethod> all() {
        return classes().flatMap(BlockingClass::methods);
    }

    BlockingClass ofBean(Object bean) {
        if (!Proxy.isProxyClass(bean.getClass())) {
            return ofClass(AopUtils.getTargetClass(bean));
        }
        BlockingClass target =
                ofClass(bean instanceof DecoratingProxy proxy ? proxy.getDecoratedClass() : bean.getClass());
        // A repository's or an HTTP client's annotations are on an interface that no target implements.
        return target.methods().findAny().isPresent() ? target : ofClass(bean.getClass());
    }

    BlockingClass ofClass(Class<?> beanClass) {
        Class<?> type = ClassUtils.getUserClass(beanClass);
        BlockingClass known = classes.get(type);
        return known != null
                ? known
                : classes.computeIfAbsent(type, key -> new BlockingClass(key, entryPoints, offloaders));
    }

    Stream<BlockingClass> classes() {
        return classes.values().stream();
    }
}
