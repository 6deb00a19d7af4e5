package dev.offload.offloading.call;

import dev.offload.offloading.context.Caller;
import dev.offload.offloading.context.ThreadLocals;
import dev.offload.offloading.scheduler.TaskOwner;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.util.context.Context;

/** Owns the tasks of {@code Offload.scheduler()}. They bring only what Reactor's hooks give them. */
final class SchedulerTaskOwner implements TaskOwner {
    private static final Logger log = LoggerFactory.getLogger(SchedulerTaskOwner.class);

    private final Context context = new Caller(null, this, Map.of()).putInto(Context.empty());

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
