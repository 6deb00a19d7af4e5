package dev.offload.offloading.method;

import dev.offload.offloading.call.Hops;
import java.lang.reflect.Method;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/** The application's annotated methods. It holds one entry for each bean class. */
public final class BlockingMethods {

    final WebStack web;
    final Supplier<Hops> hops;

    private final Map<Class<?>, ClassScan> scans = new ConcurrentHashMap<>();

    /** {@code hops} is not called while beans are being post-processed. */
    public BlockingMethods(WebStack web, Supplier<Hops> hops) {
        this.web = web;
        this.hops = hops;
    }

    public @Nullable BlockingMethod find(Method method, Class<?> beanClass) {
        return scan(beanClass).find(method);
    }

    public Stream<BlockingMethod> all() {
        return scans().stream().flatMap(scan -> scan.methods.values().stream());
    }

    /** False for a handler that stays on the thread that its request came with. */
    public boolean hops(BlockingMethod method) {
        return method.isAsync() || web == WebStack.WEBFLUX;
    }

    ClassScan scan(Class<?> beanClass) {
        ClassScan known = scans.get(beanClass);
        return known != null
                ? known
                : scans.computeIfAbsent(ClassUtils.getUserClass(beanClass), type -> new ClassScan(type, hops));
    }

    Collection<ClassScan> scans() {
        return scans.values();
    }
}
