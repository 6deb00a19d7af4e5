package dev.offload.offloading.graphql;

import dev.offload.offloading.call.Call;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.springframework.scheduling.SchedulingTaskExecutor;

/**
 * Spring hands a method's {@code Callable} to an executor, and with virtual threads each plain method too. For an
 * annotated method, this runs them on the worker that the call has already.
 */
record InPlaceExecutor(Executor delegate, Supplier<Mappings> mappings) implements SchedulingTaskExecutor {

    @Override
    public void execute(Runnable task) {
        Call call = Call.current();
        if (call != null && mappings.get().isForAnnotatedMethod(call)) {
            task.run();
        } else {
            delegate.execute(task);
        }
    }

    /** Spring decides by this whether plain methods go to the executor. */
    @Override
    public boolean prefersShortLivedTasks() {
        return delegate instanceof SchedulingTaskExecutor scheduling && scheduling.prefersShortLivedTasks();
    }
}
