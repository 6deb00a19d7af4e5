package dev.offload.offloading.call;

import dev.offload.offloading.context.TaskContext;
import dev.offload.offloading.scheduler.Owner;
import dev.offload.offloading.scheduler.Task;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Owns what Reactor's operators schedule. It brings no context, but still leaves each thread clean. */
final class BlankOwner implements Owner {

    private static final Logger log = LoggerFactory.getLogger(BlankOwner.class);

    @Override
    public String operation() {
        return "Offload#scheduler";
    }

    @Override
    public void enter(Task task) {
        TaskContext.blank().enter();
    }

    @Override
    public void exit() {
        TaskContext.blank().exit();
    }

    @Override
    public void failed(Throwable error) {
        log.error("A task failed on {}", Thread.currentThread().getName(), error);
    }
}
