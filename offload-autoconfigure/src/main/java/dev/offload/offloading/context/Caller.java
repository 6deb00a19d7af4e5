package dev.offload.offloading.context;

import dev.offload.offloading.scheduler.TaskOwner;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import reactor.util.context.Context;
import reactor.util.context.ContextView;

/**
 * Whom a piece of code runs for. These values share one Reactor context key and one accessor, because each registered
 * accessor adds to the cost of every asynchronous boundary in the application.
 *
 * @param request the WebFlux request, if there is one
 * @param owner the offloaded call, if there is one
 * @param mdc entries for the MDC, which never replace those that another accessor sets
 */
public record Caller(
        @Nullable RequestInfo request, @Nullable TaskOwner owner, Map<String, String> mdc) {
    static final Object KEY = Caller.class;

    public static @Nullable Caller of(ContextView context) {
        return context.getOrDefault(KEY, null);
    }

    public static @Nullable RequestInfo requestOf(ContextView context) {
        Caller caller = of(context);
        return caller == null ? null : caller.request;
    }

    /** The caller whose thread-locals the current thread has, which on a worker is not always the running task's. */
    public static @Nullable Caller current() {
        return CallerAccessor.current();
    }

    public Context putInto(Context context) {
        return context.put(KEY, this);
    }

    public Caller withOwner(TaskOwner other) {
        return new Caller(request, other, mdc);
    }
}
