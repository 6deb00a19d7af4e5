package dev.offload.offloading.kotlin;

import dev.offload.offloading.method.BlockingMethod;
import dev.offload.offloading.method.MethodRule;
import dev.offload.offloading.method.Problem;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.springframework.core.KotlinDetector;
import org.springframework.util.ClassUtils;

/** Refuses Kotlin functions whose coroutines would not run on the scheduler. It loads without Kotlin's libraries. */
public final class CoroutineRule implements MethodRule {
    public static final String REACTOR_BRIDGE = "kotlinx.coroutines.reactor.MonoKt";

    @Override
    public @Nullable Problem check(BlockingMethod method) {
        if (method.isSuspending()
                && !(KotlinDetector.isKotlinReflectPresent()
                        && ClassUtils.isPresent(REACTOR_BRIDGE, getClass().getClassLoader()))) {
            return method.problem(
                    "it is a suspend function, and Spring lacks a library that it needs to intercept one.",
                    "Add kotlinx-coroutines-reactor and kotlin-reflect.");
        }
        if (method.returnType().getName().equals("kotlinx.coroutines.Deferred")) {
            return method.problem(
                    "it returns a Deferred, whose coroutine runs on the dispatcher of the scope that started it.",
                    "Make it a suspend function, and call that inside async { }.");
        }
        if (Arrays.stream(method.method().getParameterTypes())
                .anyMatch(type -> type.getName().equals("org.springframework.web.server.CoWebFilterChain"))) {
            return method.problem(
                    "it takes a CoWebFilterChain, which would hand the call's dispatcher to the rest of the request.",
                    "Move the blocking work to a @Blocking suspend function of another bean, or write a WebFilter.");
        }
        return null;
    }
}
