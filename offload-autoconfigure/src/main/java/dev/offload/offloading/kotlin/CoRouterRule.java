package dev.offload.offloading.kotlin;

import dev.offload.offloading.method.Annotations;
import dev.offload.offloading.method.BlockingMethod;
import dev.offload.offloading.method.MethodRule;
import dev.offload.offloading.method.Problem;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.KotlinDetector;
import org.springframework.core.NativeDetector;

/**
 * Refuses a {@code coRouter} whose coroutines would miss the dispatcher of {@link HandlerCoroutines}. Spring starts its
 * {@code filter} and {@code onError} blocks unconfined, and a filter passes that on to the handlers. A router does not
 * show whether it has any, so this reads the code that builds it.
 */
public final class CoRouterRule implements MethodRule {
    private static final String DSL = "org/springframework/web/reactive/function/server/CoRouterFunctionDsl";
    private static final String ATTRIBUTE = "org/springframework/web/server/CoWebFilter.COROUTINE_CONTEXT_ATTRIBUTE";

    @Override
    public @Nullable Problem check(BlockingMethod method) {
        // A native image has no class files for the lambdas.
        if (NativeDetector.inNativeImage()
                || !Annotations.isBeanMethod(method.method())
                || !KotlinDetector.isKotlinType(method.method().getDeclaringClass())) {
            return null;
        }
        Set<String> used = DslScanner.membersUsedBy(method.method(), DSL);
        // onError<T> is inlined, and leaves a call of getBuilder.
        boolean unconfined =
                Stream.of(".filter", ".onError", ".getBuilder").anyMatch(name -> used.contains(DSL + name));
        return unconfined && !used.contains(ATTRIBUTE)
                ? method.problem(
                        "its coRouter has a filter or an onError block, which Spring resumes on any thread.",
                        "Begin the coRouter with: context { it.attributes()[CoWebFilter.COROUTINE_CONTEXT_ATTRIBUTE] as"
                                + " CoroutineContext }")
                : null;
    }
}
