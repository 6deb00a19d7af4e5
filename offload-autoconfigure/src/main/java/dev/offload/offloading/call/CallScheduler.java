package dev.offload.offloading.call;

import dev.offload.offloading.scheduler.SerialWorker;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.scheduler.Scheduler;
import reactor.util.context.ContextView;

/**
 * Lets {@code publishOn} deliver signals as part of a call. Its workers are independent of each other, because a handler
 * may block its own thread until the request's body has come through another.
 */
record CallScheduler(Call call, ContextView subscriber, Supplier<SerialWorker> workers) implements Scheduler {
    @Override
    public Disposable schedule(Runnable task) {
        return createWorker().schedule(task);
    }

    @Override
    public Worker createWorker() {
        Executor executor = call.executor(workers.get(), subscriber);
        // Tasks cannot be disposed of, as one that is on its way may have buffers to discard.
        return new Worker() {
            @Override
            public Disposable schedule(Runnable task) {
                executor.execute(task);
                return Disposables.never();
            }

            @Override
            public void dispose() {}
        };
    }
}
