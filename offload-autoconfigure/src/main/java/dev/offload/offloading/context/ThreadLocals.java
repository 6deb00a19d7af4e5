package dev.offload.offloading.context;

import io.micrometer.context.ContextRegistry;
import io.micrometer.context.ContextSnapshot.Scope;
import io.micrometer.context.ContextSnapshotFactory;
import io.micrometer.context.ThreadLocalAccessor;
import io.micrometer.context.integration.Slf4jThreadLocalAccessor;
import java.util.function.Consumer;
import org.slf4j.MDC;
import reactor.util.context.Context;
import reactor.util.context.ContextView;

/** Sets a thread's registered thread-locals from a Reactor context, and clears those that the context lacks. */
public final class ThreadLocals {
    private static final ContextSnapshotFactory SNAPSHOTS =
            ContextSnapshotFactory.builder().clearMissing(true).build();

    private ThreadLocals() {}

    public static Scope setFrom(ContextView context) {
        return SNAPSHOTS.setThreadLocalsFrom(context);
    }

    public static boolean hasAccessor(Object key) {
        return ContextRegistry.getInstance().getThreadLocalAccessors().stream()
                .anyMatch(accessor -> accessor.key().equals(key));
    }

    static Context capture() {
        return SNAPSHOTS.captureAll().updateContext(Context.empty());
    }

    /**
     * Runs a task's work on a worker thread, and then clears the thread of what the task set too. If an accessor throws,
     * {@code onFailure} is told and the work still runs, as it may have a resource to close.
     */
    public static void runTask(ContextView context, Runnable work, Consumer<Throwable> onFailure) {
        Scope scope;
        try {
            // Reactor's hook may have set trace ids already, and an accessor for the whole MDC would erase them.
            scope = SNAPSHOTS
                    .captureFrom(context)
                    .setThreadLocals(key -> !Slf4jThreadLocalAccessor.KEY.equals(key) || context.hasKey(key));
        } catch (Throwable error) {
            restoreAll();
            onFailure.accept(error);
            scope = ThreadLocals::restoreAll;
        }
        try {
            work.run();
        } finally {
            close(scope);
        }
    }

    private static void close(Scope scope) {
        try {
            scope.close();
        } catch (Throwable error) {
            restoreAll();
            throw error;
        }
    }

    /** Removes what no accessor covers, once the outermost scope of a task is closed. */
    public static void clearWorker() {
        CallerAccessor.clear();
        MDC.clear();
    }

    // Micrometer stops at the first accessor that throws, and leaves the others' values on the thread.
    private static void restoreAll() {
        for (ThreadLocalAccessor<?> accessor : ContextRegistry.getInstance().getThreadLocalAccessors()) {
            try {
                accessor.restore();
            } catch (Throwable alreadyReported) {
                // The remaining accessors must still run.
            }
        }
    }
}
