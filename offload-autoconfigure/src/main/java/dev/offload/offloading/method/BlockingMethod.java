package dev.offload.offloading.method;

import dev.offload.offloading.call.Call;
import dev.offload.offloading.call.Offloader;
import dev.offload.offloading.call.Offloaders;
import dev.offload.offloading.call.Operation;
import dev.offload.util.MethodNames;
import java.lang.reflect.Method;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.springframework.core.ReactiveAdapter;
import org.springframework.core.ReactiveAdapterRegistry;
import org.springframework.core.ResolvableType;
import org.springframework.util.function.SingletonSupplier;

/** A method that {@code @Blocking} applies to, as a member of one bean class. */
public final class BlockingMethod {
    private final Class<?> beanClass;
    private final Method method;
    private final Class<?> returnType;
    private final String scheduler;
    private final EntryPoint entryPoint;
    private final @Nullable ReactiveAdapter adapter;
    private final Operation operation;
    private final SingletonSupplier<Offloader> offloader;

    BlockingMethod(
            Class<?> beanClass,
            Method method,
            String scheduler,
            EntryPoint entryPoint,
            Supplier<Offloaders> offloaders) {
        this.beanClass = beanClass;
        this.method = method;
        this.scheduler = scheduler;
        this.entryPoint = entryPoint;
        this.returnType = ResolvableType.forMethodReturnType(method, beanClass).resolve(method.getReturnType());
        this.adapter = ReactiveAdapterRegistry.getSharedInstance().getAdapter(returnType);
        // The routes of a @Bean method return publishers, though the method does not.
        this.operation =
                Operation.ofMethod(nameOf(beanClass, method), adapter != null || Annotations.isBeanFactory(method));
        this.offloader = SingletonSupplier.of(() -> offloaders.get().get(scheduler));
    }

    public static String nameOf(Class<?> beanClass, Method method) {
        Class<?> named = BlockingClass.isGenerated(beanClass) ? method.getDeclaringClass() : beanClass;
        return MethodNames.of(named.getName(), method.getName());
    }

    public static boolean isAsync(Method method) {
        return ReactiveAdapterRegistry.getSharedInstance().getAdapter(method.getReturnType()) != null;
    }

    public Class<?> beanClass() {
        return beanClass;
    }

    public Method method() {
        return method;
    }

    /** With the bean class's type arguments filled in. */
    public Class<?> returnType() {
        return returnType;
    }

    /** The scheduler's name, as the annotation spells it. */
    public String scheduler() {
        return scheduler;
    }

    public EntryPoint entryPoint() {
        return entryPoint;
    }

    /** Null for a plain return type. */
    public @Nullable ReactiveAdapter adapter() {
        return adapter;
    }

    public Operation operation() {
        return operation;
    }

    public Offloader offloader() {
        return offloader.obtain();
    }

    public boolean isAsync() {
        return adapter != null;
    }

    public boolean isMultiValue() {
        return adapter != null && adapter.isMultiValue();
    }

    public boolean isOffloaded() {
        return entryPoint.isOffloaded(this);
    }

    public boolean needsProxy() {
        return entryPoint.needsProxy(this);
    }

    /** One call for each subscription, with as many values as the method's return type holds. */
    public Publisher<Object> offload(Function<Call, Publisher<Object>> source) {
        return isMultiValue()
                ? offloader().flux(operation, source)
                : offloader().mono(operation, source);
    }

    public Problem problem(String reason, String fix) {
        return new Problem(operation.name(), reason, fix);
    }
}
