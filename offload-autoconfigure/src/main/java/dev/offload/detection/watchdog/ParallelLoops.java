package dev.offload.detection.watchdog;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import reactor.core.Scannable;
import reactor.core.scheduler.NonBlocking;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/** The threads of {@code Schedulers.parallel()}, from the time that the application first uses it. */
final class ParallelLoops implements LoopGroup {

    private @Nullable Workers workers;

    @Override
    public @Nullable Loop loopOf(Thread thread) {
        if (!(thread instanceof NonBlocking) || !thread.getName().startsWith("parallel-")) {
            return null;
        }
        Scheduler current = Schedulers.parallel();
        if (workers == null || !workers.scheduler.equals(current)) {
            workers = new Workers(current);
        }
        return workers.mayHave(thread) ? new ParallelLoop(workers, thread) : null;
    }

    @Override
    public boolean isClosed() {
        return false;
    }

    private record ParallelLoop(Workers workers, Thread thread) implements Loop {

        @Override
        public void execute(Runnable task) {
            workers.execute(thread, task);
        }

        @Override
        public boolean isOpen() {
            return thread.isAlive() && workers.probe(thread);
        }
    }

    /**
     * Finds a worker for each thread. Reactor does not say which thread a worker uses, so each runs a probe task. A
     * thread may be blocked before its probe has run, so its heartbeat is kept here and runs with the probe.
     */
    private static final class Workers {

        private static final int PROBES_PER_THREAD = 16;

        final Scheduler scheduler;
        private final int size;
        private final Map<Thread, Scheduler.Worker> known = new HashMap<>();
        private final Map<Thread, Runnable> waiting = new HashMap<>();
        private int probes;

        Workers(Scheduler scheduler) {
            this.scheduler = scheduler;
            // A replacement, such as a test's virtual time, has no fixed threads.
            this.size = Objects.requireNonNullElse(Scannable.from(scheduler).scan(Scannable.Attr.CAPACITY), 0);
        }

        synchronized boolean mayHave(Thread thread) {
            return !scheduler.isDisposed()
                    && size < Short.MAX_VALUE
                    && (known.containsKey(thread) || known.size() < size);
        }

        /** Workers are assigned round-robin, and the application creates some too, so one pass can miss a thread. */
        synchronized boolean probe(Thread thread) {
            if (!mayHave(thread)) {
                return false;
            }
            for (int i = 0; i < size && !known.containsKey(thread) && probes < PROBES_PER_THREAD * size; i++) {
                Scheduler.Worker worker = scheduler.createWorker();
                probes++;
                worker.schedule(() -> identify(worker));
            }
            return true;
        }

        synchronized void execute(Thread thread, Runnable task) {
            Scheduler.Worker worker = known.get(thread);
            if (worker == null) {
                waiting.put(thread, task);
            } else {
                worker.schedule(task);
            }
        }

        private synchronized void identify(Scheduler.Worker worker) {
            probes--;
            known.putIfAbsent(Thread.currentThread(), worker);
            Runnable task = waiting.remove(Thread.currentThread());
            if (task != null) {
                task.run();
            }
        }
    }
}
