package dev.offload.offloading.call;

import java.util.Objects;

/** What is being offloaded. Each {@code @Blocking} method has one instance, which identifies it. */
public final class Operation {
    final String name;
    final boolean observesCancellation;
    final boolean joinsTransaction;

    private Operation(String name, boolean observesCancellation, boolean joinsTransaction) {
        this.name = name;
        this.observesCancellation = observesCancellation;
        this.joinsTransaction = joinsTransaction;
    }

    /**
     * An annotated method.
     *
     * @param name as in {@code OrderController#place}
     * @param observesCancellation whether its code can react to a cancellation while it holds a thread, as a publisher
     *     can and a plain method cannot
     */
    public static Operation ofMethod(String name, boolean observesCancellation) {
        return new Operation(name, observesCancellation, true);
    }

    /** Work that is handed to the {@code Offload} bean. It never joins its caller's transaction. */
    static Operation ofWork(Object work) {
        return new Operation(CallSites.nameOf(Objects.requireNonNull(work, "work")), false, false);
    }

    public String name() {
        return name;
    }
}
