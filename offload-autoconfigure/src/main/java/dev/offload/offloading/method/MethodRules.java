package dev.offload.offloading.method;

import dev.offload.offloading.call.Offloaders;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ReactiveAdapter;
import reactor.core.publisher.Mono;

/** Checks that several kinds of entry point share. */
public final class MethodRules {
    private MethodRules() {}

    static @Nullable Problem schedulerExists(BlockingMethod method, Offloaders offloaders) {
        return offloaders.find(method.scheduler()) != null
                ? null
                : method.problem(
                        "@Blocking(\"" + method.scheduler() + "\") names no scheduler.",
                        offloaders.adviceFor(method.scheduler()));
    }

    /** For a method that a proxy offloads, and so has to return before the result exists. */
    public static @Nullable Problem asyncResult(BlockingMethod method) {
        Class<?> returned = method.returnType();
        ReactiveAdapter adapter = method.adapter();
        Problem kotlin = notCoroutine(method);
        if (kotlin != null || (adapter != null && returned.isInstance(adapter.fromPublisher(Mono.empty())))) {
            return kotlin;
        }
        return method.problem(
                "it returns " + returned.getSimpleName() + ", which cannot stand for a result that comes later.",
                "Return a Mono, a Flux or a CompletableFuture, or annotate the handler that calls it. In a"
                        + " @Blocking class, exempt it with @NonBlocking.");
    }

    public static @Nullable Problem notCoroutine(BlockingMethod method) {
        boolean suspends = Arrays.stream(method.method().getParameterTypes())
                .anyMatch(type -> type.getName().equals("kotlin.coroutines.Continuation"));
        if (!suspends && !method.returnType().getName().startsWith("kotlinx.coroutines.")) {
            return null;
        }
        return method.problem(
                "Kotlin's suspend functions, Flow and Deferred are not supported, as they resume on other threads.",
                "Remove the annotation, and use withContext(offload.scheduler().asCoroutineDispatcher()) { ... },"
                        + " or flowOn with that dispatcher.");
    }
}
