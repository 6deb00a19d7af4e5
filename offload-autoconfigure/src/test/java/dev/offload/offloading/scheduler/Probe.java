package dev.offload.offloading.scheduler;

import dev.offload.OffloadRejectedException;
import dev.offload.OffloadRejectedException.Reason;
import dev.offload.support.Gate;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** A call that records what happens to it, and runs until it is released. */
final class Probe extends Task {

    private static final TaskOwner NOBODY = new TaskOwner() {
        @Override
        public String operation() {
            return "probe";
        }

        @Override
        public void run(Runnable work) {
            work.run();
        }

        @Override
        public void failed(Throwable error) {
            throw new AssertionError(error);
        }
    };

    final Gate gate = new Gate();
    final AtomicInteger runs = new AtomicInteger();
    final List<Reason> rejections = new CopyOnWriteArrayList<>();
    final CompletableFuture<Thread> ranOn = new CompletableFuture<>();

    Probe(Pool pool, Kind kind, Task parent) {
        super(pool, kind, NOBODY, parent);
    }

    @Override
    protected void run() {
        runs.incrementAndGet();
        ranOn.complete(Thread.currentThread());
        gate.pass();
    }

    @Override
    public void reject(Supplier<OffloadRejectedException> rejection) {
        rejections.add(rejection.get().getReason());
    }
}
