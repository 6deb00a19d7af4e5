package dev.offload.offloading.call;

import dev.offload.offloading.scheduler.TaskOwner;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What is being offloaded. Each {@code @Blocking} method has one instance, which identifies it. */
public final class Operation {
    final String name;
    final boolean observesCancellation;
    final boolean joinsTransaction;

    /** See {@link TaskOwner#callSite}. */
    final Object callSite;

    private Operation(String name, boolean observesCancellation, boolean joinsTransaction, @Nullable Object callSite) {
        this.name = name;
        this.observesCancellation = observesCancellation;
        this.joinsTransaction = joinsTransaction;
        this.callSite = callSite == null ? this : callSite;
    }

    /**
     * An annotated method.
     *
     * @param name as in {@code OrderController#place}
     * @param observesCancellation whether its code can react to a cancellation while it holds a thread, as a publisher
     *     can and a plain method cannot
     */
    public static Operation ofMethod(String name, boolean observesCancellation) {
        return new Operation(name, observesCancellation, true, null);
    }

    /** Work that is handed to the {@code Offload} bean. It never joins its caller's transaction. */
    static Operation ofWork(Object work) {
        String name = CallSites.nameOf(Objects.requireNonNull(work, "work"));
        // Each lambda has a class of its own, but the JDK's wrappers do not.
        return new Operation(name, false, false, work.getClass().getClassLoader() == null ? name : work.getClass());
    }

    /** One of the routes of a {@code @Bean} method. They share its name, but must not starve each other. */
    public Operation forRoute(String route) {
        return new Operation(name, observesCancellation, joinsTransaction, List.of(this, route));
    }

    public String name() {
        return name;
    }
}
