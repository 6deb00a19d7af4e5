package dev.offload.offloading.kotlin;

import dev.offload.offloading.call.Call;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Objects;
import kotlin.coroutines.Continuation;
import kotlin.coroutines.CoroutineContext;
import kotlin.coroutines.intrinsics.IntrinsicsKt;
import kotlinx.coroutines.flow.Flow;
import kotlinx.coroutines.reactor.MonoKt;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.springframework.core.KotlinDetector;
import org.springframework.core.MethodParameter;
import org.springframework.util.ReflectionUtils;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.util.context.ContextView;

/**
 * Invokes a {@code suspend} function as a coroutine of a call. Spring's {@code CoroutinesUtils} is made for handlers: it
 * would replace a null argument by the parameter's default, and subscribe to a {@code Mono} that is the function's result.
 */
final class SuspendingFunction {
    private final Method method;
    private final Class<?> resultType;
    private final boolean nullable;

    /** The constructor of a value class's box, if the result is one. */
    private final @Nullable Method box;

    SuspendingFunction(Method method) {
        MethodParameter result = new MethodParameter(method, -1);
        this.method = method;
        this.resultType = result.getParameterType();
        this.nullable = result.isOptional();
        this.box = KotlinDetector.isInlineClass(resultType)
                ? Objects.requireNonNull(ReflectionUtils.findMethod(resultType, "box-impl", (Class<?>[]) null))
                : null;
        ReflectionUtils.makeAccessible(method);
        if (box != null) {
            ReflectionUtils.makeAccessible(box);
        }
    }

    @SuppressWarnings("unchecked")
    static Continuation<Object> callerOf(@Nullable Object[] arguments) {
        return (Continuation<Object>) Objects.requireNonNull(arguments[arguments.length - 1]);
    }

    boolean returnsValueClass() {
        return box != null;
    }

    /** Returns what Spring's advice expects: a {@code Flux} for a {@code Flow}, and otherwise a {@code Mono}. */
    Publisher<Object> invoke(Call call, Object target, @Nullable Object[] arguments) {
        CoroutineContext caller = callerOf(arguments).getContext();
        Mono<Object> result = Mono.deferContextual(subscriber -> MonoKt.mono(
                CallDispatcher.contextFor(callFor(subscriber, call), subscriber, caller),
                (scope, continuation) -> start(target, arguments, continuation)));
        return resultType != Flow.class
                ? result
                : result.flatMapMany(flow -> Flux.deferContextual(
                        subscriber -> FlowAdapter.collectIn(callFor(subscriber, call), subscriber, flow, caller)));
    }

    /** Advice may keep the publisher for later calls. */
    private static Call callFor(ContextView subscriber, Call invoked) {
        return Objects.requireNonNullElse(Call.enclosing(subscriber), invoked);
    }

    private @Nullable Object start(Object target, @Nullable Object[] arguments, Continuation<?> continuation) {
        @Nullable Object[] own = arguments.clone();
        own[own.length - 1] = continuation;
        try {
            return boxed(method.invoke(target, own));
        } catch (InvocationTargetException e) {
            throw unchecked(e.getTargetException());
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    /** A function that returns without suspending may return a value class's underlying value. */
    private @Nullable Object boxed(@Nullable Object result) {
        return box == null
                        || result == IntrinsicsKt.getCOROUTINE_SUSPENDED()
                        || (result == null ? nullable : resultType.isInstance(result))
                ? result
                : ReflectionUtils.invokeMethod(box, null, new @Nullable Object[] {result});
    }

    /** Kotlin has no checked exceptions, and its callers expect them unwrapped. */
    @SuppressWarnings("unchecked")
    static <T extends Throwable> RuntimeException unchecked(Throwable error) throws T {
        throw (T) error;
    }
}
