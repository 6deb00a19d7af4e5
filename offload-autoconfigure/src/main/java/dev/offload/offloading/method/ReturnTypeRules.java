package dev.offload.offloading.method;

import org.jspecify.annotations.Nullable;
import org.springframework.core.KotlinDetector;
import org.springframework.core.ReactiveAdapter;
import reactor.core.publisher.Mono;

/** Checks of a return type that several kinds of entry point share. */
public final class ReturnTypeRules {
    private ReturnTypeRules() {}

    /** For a method that a proxy offloads, and so has to return before the result exists. */
    public static @Nullable Problem asyncResult(BlockingMethod method) {
        Class<?> returned = method.returnType();
        ReactiveAdapter adapter = method.adapter();
        if (adapter != null && returned.isInstance(adapter.fromPublisher(Mono.empty()))) {
            return null;
        }
        return method.problem(
                "it returns " + returned.getSimpleName() + ", which cannot stand for a result that comes later.",
                (KotlinDetector.isKotlinType(method.beanClass())
                                ? "Make it a suspend function, return a Flow,"
                                : "Return a Mono, a Flux or a CompletableFuture,")
                        + " or annotate the handler that calls it. In a @Blocking class, exempt it with @NonBlocking.");
    }
}
