package dev.offload.offloading.method;

import dev.offload.offloading.call.Call;
import dev.offload.offloading.call.Hop;
import dev.offload.offloading.call.Hops;
import dev.offload.offloading.call.Operation;
import dev.offload.util.MethodNames;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.springframework.core.ReactiveAdapter;
import org.springframework.core.ReactiveAdapterRegistry;
import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.AnnotatedMethod;
import org.springframework.util.function.SingletonSupplier;

/** A method that {@code @Blocking} applies to, as a member of one bean class. */
public final class BlockingMethod {

    /** How the annotation takes effect. */
    public enum Role {
        /** A controller's mapped method, or a servlet route's handler. */
        HANDLER,
        /** A {@code @Bean} method that returns a {@code RouterFunction}. */
        ROUTES,
        BEAN_METHOD
    }

    final Class<?> type;
    final Method method;
    final String scheduler;

    /** Null for a plain return type. */
    final @Nullable ReactiveAdapter adapter;

    private final Class<?> elementType;
    private final Role role;
    private final Operation operation;
    private final SingletonSupplier<Hop> hop;

    BlockingMethod(Class<?> type, Method method, String scheduler, Role role, Supplier<Hops> hops) {
        this.type = type;
        this.method = method;
        this.scheduler = scheduler;
        this.role = role;
        this.elementType =
                ResolvableType.forMethodReturnType(method, type).getGeneric().toClass();
        this.adapter = ReactiveAdapterRegistry.getSharedInstance().getAdapter(method.getReturnType());
        this.operation = new Operation(nameOf(type, method), adapter != null || role == Role.ROUTES);
        this.hop = SingletonSupplier.of(() -> hops.get().get(scheduler));
    }

    static String nameOf(Class<?> type, Method method) {
        boolean generated = Proxy.isProxyClass(type) || type.isHidden();
        return MethodNames.of((generated ? method.getDeclaringClass() : type).getName(), method.getName());
    }

    public Role role() {
        return role;
    }

    public Operation operation() {
        return operation;
    }

    public Hop hop() {
        return hop.obtain();
    }

    public boolean isAsync() {
        return adapter != null;
    }

    /** One call for each subscription, of as many values as the method's return type holds. */
    public Publisher<Object> offload(Function<Call, Publisher<Object>> source) {
        return isMultiValue() ? hop().flux(operation, source) : hop().mono(operation, source);
    }

    /** Whether its result is one later value of this type. */
    public boolean yields(Class<?> valueType) {
        return !isMultiValue() && valueType.isAssignableFrom(elementType);
    }

    public Class<?> parameterType(int index) {
        return method.getParameterTypes()[index];
    }

    boolean isMultiValue() {
        return adapter != null && adapter.isMultiValue();
    }

    /** A plain handler is moved by the web layer. It needs a proxy only to get back the locale that validation clears. */
    boolean needsProxy(WebStack web) {
        if (role == Role.ROUTES) {
            return false;
        }
        return adapter != null
                || (role == Role.HANDLER
                        && web == WebStack.WEBFLUX
                        && Arrays.stream(new AnnotatedMethod(method).getMethodParameters())
                                .anyMatch(Declarations::isValidated));
    }
}
