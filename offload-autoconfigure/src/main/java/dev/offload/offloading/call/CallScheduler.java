package dev.offload.offloading.call;

import dev.offload.offloading.scheduler.Lane;
import reactor.core.Disposable;
import reactor.core.scheduler.Scheduler;

/**
 * Lets {@code publishOn} bring signals into a call. Each worker has a lane of its own, rather than one for the call: a
 * handler may block its thread until the request's body has come through.
 */
record CallScheduler(Call call) implements Scheduler {

    @Override
    public Disposable schedule(Runnable task) {
        return createWorker().schedule(task);
    }

    @Override
    public Worker createWorker() {
        Lane lane = new Lane(call.pool, call, () -> call.latest, true);
        return new Worker() {
            @Override
            public Disposable schedule(Runnable task) {
                return lane.add(task, Call.current() == call);
            }

            @Override
            public void dispose() {
                // The lane holds nothing, and a job that is on its way has buffers to discard.
            }
        };
    }
}
