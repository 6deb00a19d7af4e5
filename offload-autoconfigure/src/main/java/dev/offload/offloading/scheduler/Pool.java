package dev.offload.offloading.scheduler;

import dev.offload.OffloadRejectedException;
import dev.offload.OffloadRejectedException.Reason;
import dev.offload.offloading.scheduler.Task.Kind;
import dev.offload.offloading.scheduler.Task.State;
import dev.offload.util.DaemonThreads;
import dev.offload.util.Listeners;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One scheduler's permits, queue and threads. A task gets one of {@code max-concurrency} permits, at once or after a wait
 * in the {@link WaitQueue}, and then one of the {@link WorkerThreads}.
 *
 * <p>Every change of a task's state happens under one lock, so a task starts, is cancelled or is rejected, and only one
 * of these. Nothing under the lock blocks or calls the application.
 */
public final class Pool {

    /** Room beyond {@code queue-capacity} for calls from its own running tasks, which may be waiting for them. */
    static final int NESTED_CAPACITY = 10_000;

    private static final Logger log = LoggerFactory.getLogger(Pool.class);
    private static final long MILLISECOND = TimeUnit.MILLISECONDS.toNanos(1);

    final Listeners<PoolListener> listeners = new Listeners<>();

    private final Object lock = new Object();
    private final PoolSettings settings;
    private final ThreadFactory threads;
    private final long keepAliveNanos;
    private final PoolTimer timer;
    private final WaitQueue queue;
    private final TaskList ready = new TaskList();
    private final WorkerThreads workers;
    private final PermitLending lending = new PermitLending(this::grantPermit, this::scheduleLendingCheck);
    private final WaitTimeouts timeouts;
    private final Shutdown shutdown;

    private int permits;
    private int running;
    private int finishing;

    public Pool(PoolSettings settings) {
        this(
                settings,
                DaemonThreads.numbered("offload-" + settings.name() + "-", settings.virtualThreads()),
                Duration.ofSeconds(60));
    }

    Pool(PoolSettings settings, ThreadFactory threads, Duration keepAlive) {
        this.settings = settings;
        this.threads = threads;
        this.keepAliveNanos = keepAlive.toNanos();
        this.timer = new PoolTimer(settings.name());
        this.queue = new WaitQueue(settings);
        this.timeouts = new WaitTimeouts(settings, timer, this::expire);
        this.shutdown = new Shutdown(settings, timer);
        this.workers = new WorkerThreads(() -> new WorkerThread(this, keepAliveNanos));
        timer.keepAlive(keepAliveNanos);
        listeners.add(new RejectionLog(settings));
    }

    public PoolSettings settings() {
        return settings;
    }

    public PoolTimer timer() {
        return timer;
    }

    public void addListener(PoolListener listener) {
        listeners.add(listener);
    }

    /**
     * Never blocks, and never runs the task on this thread. Does nothing to a task that was cancelled before.
     *
     * @throws OffloadRejectedException if it is a {@link Kind#RUNNABLE} and is not admitted
     */
    public void submit(Task task) {
        task.submittedAt = System.nanoTime();
        Reason reason;
        WorkerThread worker = null;
        synchronized (lock) {
            if (task.state != State.NEW) {
                return;
            }
            reason = reasonToReject(task);
            if (reason == null) {
                admit(task);
                worker = workerToWake();
            } else {
                task.state = State.DONE;
            }
        }
        if (reason == null) {
            wake(worker, task);
        } else if (task.kind == Kind.CALL) {
            reject(task, reason);
        } else {
            throw rejection(reason);
        }
    }

    private @Nullable Reason reasonToReject(Task task) {
        if (task.kind == Kind.CONTINUATION) {
            return null;
        }
        if (shutdown.rejects(task.parent != null)) {
            return Reason.SHUTDOWN;
        }
        long excess = (long) queue.calls() - settings.queueCapacity() - finishing;
        boolean room = permits < settings.maxConcurrency()
                || excess < 0
                || (excess < NESTED_CAPACITY && PermitLending.runningAncestor(task) != null);
        return room ? null : Reason.QUEUE_FULL;
    }

    private void admit(Task task) {
        if (permits < settings.maxConcurrency()) {
            permits++;
            task.state = State.READY;
            ready.add(task);
        } else {
            task.state = State.WAITING;
            task.hadToWait = true;
            queue.add(task);
            timeouts.add(task);
            lending.queued(task);
        }
    }

    /**
     * The task's caller has given up. If it has not started, it never will, and this returns true. Otherwise it runs
     * on, and is interrupted only under {@code interrupt-on-cancel}.
     */
    public boolean cancel(Task task) {
        State found;
        WorkerThread worker;
        synchronized (lock) {
            found = task.state;
            if (found != State.RUNNING) {
                end(task);
            }
            if (task.hadToWait && task.kind != Kind.CONTINUATION && found != State.DONE) {
                queue.abandoned();
            }
            worker = workerToWake();
        }
        wake(worker, null);
        if (found == State.RUNNING) {
            interrupt(task);
        }
        return found != State.RUNNING && found != State.DONE;
    }

    /** Counts a caller who gave up. A call may span many tasks, so {@link #cancel} cannot. */
    public void countCancellation(boolean started) {
        listeners.publish(listener -> listener.cancelled(started));
    }

    /** Interrupts a running task if {@code interrupt-on-cancel} is set. */
    public void interrupt(Task task) {
        if (settings.interruptOnCancel()) {
            synchronized (task) {
                Thread thread = task.thread;
                if (thread != null && thread != Thread.currentThread()) {
                    thread.interrupt();
                }
            }
        }
    }

    /**
     * The running task is about to hand over its result. Its caller may come straight back with another call, before
     * this thread has given up its permit, and must not be rejected for that.
     */
    public void finishing(Task task) {
        if (queue.calls() >= settings.queueCapacity()) {
            synchronized (lock) {
                if (task.state == State.RUNNING && !task.finishing) {
                    task.finishing = true;
                    finishing++;
                }
            }
        }
    }

    /** Moves a task to its last state, and passes on its permit if it had one. */
    private void end(Task task) {
        State from = task.state;
        task.state = State.DONE;
        switch (from) {
            case WAITING -> dequeue(task);
            case READY -> ready.remove(task);
            case RUNNING -> {
                running--;
                finishing -= task.finishing ? 1 : 0;
            }
            case NEW, DONE -> {
                return;
            }
        }
        if (lending.ended(task) && from != State.WAITING) {
            Task next = queue.choose();
            if (next == null) {
                permits--;
            } else {
                grantPermit(next);
            }
        }
        shutdown.check(permits);
    }

    private void dequeue(Task task) {
        queue.remove(task);
        timeouts.remove(task);
        lending.leftQueue(task);
    }

    private void grantPermit(Task task) {
        dequeue(task);
        task.state = State.READY;
        ready.add(task);
    }

    private void scheduleLendingCheck(Task ancestor) {
        timer.after(MILLISECOND, () -> update(() -> lending.enableLending(ancestor)));
    }

    private void update(Runnable change) {
        WorkerThread worker;
        synchronized (lock) {
            change.run();
            worker = workerToWake();
        }
        wake(worker, null);
    }

    /** Ends the worker's last task and gives it the next, if there is one. Returns false if the thread is to end. */
    boolean takeNext(WorkerThread worker) {
        WorkerThread another = null;
        synchronized (lock) {
            workers.arrived(worker);
            if (worker.task != null) {
                end(worker.task);
            }
            Task task = ready.oldest();
            worker.task = task;
            if (task != null) {
                ready.remove(task);
                task.state = State.RUNNING;
                running++;
                lending.started(task);
                another = workerToWake();
            } else if (shutdown.isStopped()) {
                workers.remove(worker);
                return false;
            } else {
                workers.park(worker);
            }
        }
        wake(another, null);
        return true;
    }

    boolean retire(WorkerThread worker) {
        synchronized (lock) {
            return workers.retireIfIdle(worker);
        }
    }

    private @Nullable WorkerThread workerToWake() {
        return ready.oldest() == null ? null : workers.nextToWake();
    }

    private void wake(@Nullable WorkerThread worker, @Nullable Task submitted) {
        if (worker == null || worker.unpark()) {
            return;
        }
        try {
            threads.newThread(worker).start();
        } catch (Throwable failure) {
            threadFailed(worker, submitted, failure);
        }
    }

    /** Rejects one task whose caller can be told. The other ready tasks wait for a thread to finish, or for a retry. */
    private void threadFailed(WorkerThread worker, @Nullable Task submitted, Throwable failure) {
        Task failed;
        synchronized (lock) {
            workers.remove(worker);
            failed = ready.stream()
                    .filter(task -> task.kind == Kind.CALL || (task == submitted && task.kind == Kind.RUNNABLE))
                    .findFirst()
                    .orElse(null);
            if (failed != null) {
                end(failed);
            }
        }
        WorkerThread.runGuarded(() -> timer.after(50 * MILLISECOND, () -> update(() -> {})));
        if (failed != null) {
            log.error("Scheduler '{}' could not start a thread: {}", settings.name(), failure.toString());
            Supplier<OffloadRejectedException> rejection = () ->
                    (OffloadRejectedException) rejection(Reason.QUEUE_FULL).initCause(failure);
            if (failed.kind == Kind.RUNNABLE) {
                throw rejection.get();
            }
            WorkerThread.runGuarded(() -> failed.reject(rejection));
        }
    }

    private void expire() {
        List<Task> expired = new ArrayList<>();
        synchronized (lock) {
            timeouts.sweep(task -> {
                end(task);
                expired.add(task);
            });
        }
        expired.forEach(task -> reject(task, Reason.WAIT_EXCEEDED));
    }

    private void reject(Rejectable work, Reason reason) {
        WorkerThread.runGuarded(() -> work.reject(() -> rejection(reason)));
    }

    OffloadRejectedException rejection(Reason reason) {
        listeners.publish(listener -> listener.rejected(reason));
        return new OffloadRejectedException(settings.name(), reason);
    }

    /** Registers admitted work that is between two tasks. A drain waits for it, and a stop rejects it. */
    public void opened(Rejectable work) {
        shutdown.open.add(work);
    }

    public void closed(Rejectable work) {
        if (shutdown.open.remove(work) && shutdown.hasBegun()) {
            update(() -> shutdown.check(permits));
        }
    }

    /** Admits calls again, after {@link #drain} or {@link #stop}. */
    public void start() {
        timer.keepAlive(keepAliveNanos);
        shutdown.reopen();
    }

    /** From now on admits only calls from admitted work. The future completes when none of that is left. */
    public CompletableFuture<Void> drain() {
        synchronized (lock) {
            return shutdown.drain(permits);
        }
    }

    public boolean isStopped() {
        return shutdown.isStopped();
    }

    /**
     * Admits nothing more, and fails every call that has not ended. Runnables and continuations still run: a runnable
     * has no error channel, and a continuation may have a resource to close. Threads end as they fall idle.
     */
    public void stop() {
        List<Task> queued;
        List<Task> started;
        List<WorkerThread> parked;
        synchronized (lock) {
            shutdown.stop();
            queued = Stream.concat(queue.stream(), ready.stream()).toList();
            queued.stream().filter(task -> task.kind == Kind.CALL).forEach(this::end);
            started = workers.runningTasks().toList();
            parked = workers.takeIdle();
            timeouts.cancel();
        }
        shutdown.unfinished(queued, started).forEach(work -> reject(work, Reason.SHUTDOWN));
        started.forEach(this::interrupt);
        listeners.publish(PoolListener::stopped);
        parked.forEach(WorkerThread::unpark);
        update(() -> {});
        timer.keepAlive(10 * MILLISECOND);
    }

    /** Tasks that run or are about to, nested calls beyond the limit included. */
    public int active() {
        synchronized (lock) {
            return running + ready.size();
        }
    }

    public int queued() {
        return queue.size();
    }

    public long oldestQueuedNanos() {
        synchronized (lock) {
            return queue.oldestAge(System.nanoTime());
        }
    }

    /** The longest-running tasks, oldest first. */
    public List<RunningTask> oldestRunning(int limit) {
        List<Task> tasks;
        synchronized (lock) {
            tasks = workers.runningTasks().toList();
        }
        long now = System.nanoTime();
        return tasks.stream()
                .flatMap(task -> Stream.ofNullable(task.thread)
                        .map(thread -> new RunningTask(task.owner.operation(), now - task.startedAt, thread)))
                .sorted(Comparator.comparingLong(RunningTask::nanos).reversed())
                .limit(limit)
                .toList();
    }

    public record RunningTask(String operation, long nanos, Thread thread) {}
}
