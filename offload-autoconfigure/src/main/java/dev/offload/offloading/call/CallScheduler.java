package dev.offload.offloading.call;

import java.util.concurrent.Executor;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.scheduler.Scheduler;
import reactor.util.context.ContextView;

/**
 * Lets {@code publishOn} deliver signals as part of a call. Its workers are independent of each other, because a handler
 * may block its own thread until the request's body has come through another.
 */
record CallScheduler(Call call, ContextView subscriber) implements Scheduler {
    @Override
    public Disposable schedule(Runnable task) {
        return createWorker().schedule(task);
    }

    @Override
    public Worker createWorker() {
        Executor executor = call.executor(call.newWorker(), subscriber);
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
