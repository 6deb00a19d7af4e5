package dev.offload.offloading.call;

import dev.offload.offloading.context.Caller;
import dev.offload.offloading.context.RequestInfo;
import dev.offload.offloading.context.ThreadLocals;
import dev.offload.offloading.scheduler.TaskOwner;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.util.context.Context;

/** Owns the tasks of {@code Offload.scheduler()}. They bring only what Reactor's hooks give them. */
final class SchedulerTaskOwner implements TaskOwner {
    private static final Logger log = LoggerFactory.getLogger(SchedulerTaskOwner.class);

    private final Context context = new Caller(null, this, Map.of()).putInto(Context.empty());

    private final CallSite callSite;

    /**
     * The tasks are Reactor's, and do not show whose code they run. So they share permits by where they come from.
     *
     * @param origin the enclosing call's site, or the request's route
     */
    private record CallSite(@Nullable Object origin, Class<?> type, boolean nested) {}

    SchedulerTaskOwner(Class<?> type) {
        Caller caller = Caller.current();
        TaskOwner enclosing = caller == null ? null : caller.owner();
        RequestInfo request = caller == null ? null : caller.request();
        Object origin = enclosing instanceof SchedulerTaskOwner outer
                ? outer.callSite.origin
                : enclosing != null ? enclosing.callSite() : request == null ? null : request.route();
        this.callSite = new CallSite(origin, type, enclosing != null);
    }

    @Override
    public Object callSite() {
        return callSite;
    }

    @Override
    public String operation() {
        return "Offload#scheduler";
    }

    @Override
    public void run(Runnable work) {
        try {
            ThreadLocals.runTask(context, work, this::failed);
        } finally {
            ThreadLocals.clearWorker();
        }
    }

    @Override
    public void failed(Throwable error) {
        log.error("A task failed on {}", Thread.currentThread().getName(), error);
    }
}
