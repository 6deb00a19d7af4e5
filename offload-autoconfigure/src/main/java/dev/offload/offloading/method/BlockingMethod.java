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
import org.springframework.core.KotlinDetector;
import org.springframework.core.MethodParameter;
import org.springframework.core.ReactiveAdapter;
import org.springframework.core.ReactiveAdapterRegistry;
import org.springframework.core.ResolvableType;
import org.springframework.util.function.SingletonSupplier;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** A method that {@code @Blocking} applies to, as a member of one bean class. */
public final class BlockingMethod {
    private static final String FLOW = "kotlinx.coroutines.flow.Flow";

    private final Class<?> beanClass;
    private final Method method;
    private final Class<?> returnType;
    private final boolean suspending;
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
        this.returnType = returnTypeOf(beanClass, method).resolve(method.getReturnType());
        this.suspending = KotlinDetector.isSuspendingFunction(method);
        ReactiveAdapter standard = ReactiveAdapterRegistry.getSharedInstance().getAdapter(returnType);
        this.adapter = suspending && standard != null ? acceptingPlainValues(standard) : standard;
        // The routes of a @Bean method return publishers, though the method does not.
        this.operation =
                Operation.ofMethod(nameOf(beanClass, method), adapter != null || Annotations.isBeanMethod(method));
        this.offloader = SingletonSupplier.of(() -> offloaders.get().get(scheduler));
    }

    public static String nameOf(Class<?> beanClass, Method method) {
        return MethodNames.of(classNameOf(beanClass, method), method.getName());
    }

    /** The full name of the class that the method is named after. */
    public static String classNameOf(Class<?> beanClass, Method method) {
        return (BlockingClass.isGenerated(beanClass) ? method.getDeclaringClass() : beanClass).getName();
    }

    /**
     * The return type as advice sees it. Spring presents a Kotlin {@code suspend} function as returning a {@code Mono} of
     * its result, or a {@code Flux} in place of a {@code Flow}.
     */
    public static ResolvableType returnTypeOf(Class<?> beanClass, Method method) {
        ResolvableType declared = ResolvableType.forMethodReturnType(method, beanClass);
        if (!KotlinDetector.isSuspendingFunction(method)) {
            return declared;
        }
        return new MethodParameter(method, -1).getParameterType().getName().equals(FLOW)
                ? ResolvableType.forClassWithGenerics(Flux.class, declared.getGeneric())
                : ResolvableType.forClassWithGenerics(Mono.class, declared);
    }

    /** Advice may answer a {@code suspend} function with the result itself, as a cache does. */
    private static ReactiveAdapter acceptingPlainValues(ReactiveAdapter adapter) {
        return new ReactiveAdapter(
                adapter.getDescriptor(),
                result -> result instanceof Publisher<?> publisher ? publisher : Mono.just(result),
                adapter::fromPublisher);
    }

    public static boolean isAsync(Method method) {
        return KotlinDetector.isSuspendingFunction(method)
                || ReactiveAdapterRegistry.getSharedInstance().getAdapter(method.getReturnType()) != null;
    }

    public Class<?> beanClass() {
        return beanClass;
    }

    public Method method() {
        return method;
    }

    /** See {@link #returnTypeOf}. The bean class's type arguments are filled in. */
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

    public boolean isSuspending() {
        return suspending;
    }

    public boolean returnsFlow() {
        return returnType.getName().equals(FLOW);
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

    public boolean runsCoroutine() {
        return isSuspending() || returnsFlow();
    }

    /**
     * For a framework that starts coroutines unconfined, and is about to invoke this method as part of {@code call}. A
     * coroutine then gets its dispatcher from the proxy, in a nested call. Any other method is not admitted again.
     */
    public void expectIn(Call call) {
        if (!runsCoroutine()) {
            call.expectMethod(operation);
        }
    }

    public Problem problem(String reason, String fix) {
        return new Problem(operation.name(), reason, fix);
    }
}
