package dev.offload.offloading.method;

import org.jspecify.annotations.Nullable;

/** A check of annotated methods that holds for every kind of entry point, such as one about their transactions. */
public interface MethodRule {
    /** Returns null if there is no problem. */
    @Nullable
    Problem check(BlockingMethod method);
}
