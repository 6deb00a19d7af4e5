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
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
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

    /** How many tasks may run beyond the limit because their siblings may be waiting for them. */
    private static final int MAX_SIBLINGS = 16;

    private static final Logger log = LoggerFactory.getLogger(Pool.class);
    private static final long MILLISECOND = TimeUnit.MILLISECONDS.toNanos(1);

    final Listeners<PoolListener> listeners = new Listeners<>();

    private final Object lock = new Object();
    private final ThreadFactory threads;
    private final long keepAliveNanos;
    private final PoolTimer timer;
    private final Permits permits = new Permits();
    private final WaitQueue queue = new WaitQueue();
    private final TaskList ready = new TaskList();
    private final WorkerThreads workers;
    private final PermitLending lending = new PermitLending(this::startOnBorrowedPermit, this::scheduleLendingCheck);
    private final OpenStreams streams = new OpenStreams();
    private final WaitTimeouts timeouts;
    private final Shutdown shutdown;
    private final PoolMonitor monitor = new PoolMonitor(this);

    private volatile PoolSettings settings;
    private int running;
    private int finishing;
    private long started;
    private boolean monitoring;

    /** Until then, a task that {@link #mayBeAwaited} may run beyond the limit. */
    private long overdraftUntil = System.nanoTime();

    private long overdraftNanos;

    // The tasks that run beyond the limit, to end a deadlock.
    private @Nullable Task overdrawn;
    private final Set<Task> siblings = new HashSet<>();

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
        permits.setLimit(settings.maxConcurrency());
        this.timeouts = new WaitTimeouts(settings, timer, this::expire);
        this.shutdown = new Shutdown(settings, timer);
        this.workers = new WorkerThreads(() -> new WorkerThread(this, keepAliveNanos));
        timer.keepAlive(keepAliveNanos);
        listeners.add(new RejectionLog(this::settings));
    }

    public PoolSettings settings() {
        return settings;
    }

    /** For a limit that is known only once the application's beans exist. */
    public void setMaxConcurrency(int limit) {
        update(() -> {
            settings = settings.withMaxConcurrency(limit);
            permits.setLimit(limit);
            grantPermits();
        });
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
            reason = admit(task);
            if (reason == null) {
                startMonitoring();
                worker = workerToWake();
            } else {
                task.state = State.DONE;
            }
        }
        if (reason == null) {
            wake(worker, task);
        } else if (task.kind == Kind.RUNNABLE) {
            throw rejection(reason);
        } else {
            reject(task, reason);
        }
    }

    /** Returns why the task is rejected, or null. */
    private @Nullable Reason admit(Task task) {
        Task parent = task.parent;
        if (task.kind != Kind.CONTINUATION) {
            streams.adopt(task);
            if (shutdown.rejects(task)) {
                return Reason.SHUTDOWN;
            }
        } else if (parent != null && parent.owner == task.owner) {
            task.nanosBefore = parent.nanosBefore + parent.nanos;
            Task holder = parent.holder == null ? parent : parent.holder;
            if (holder.keepsPermit) {
                task.holder = holder;
                holder.pulls++;
                makeReady(task);
                return null;
            }
        }
        Share share = permits.shareOf(task);
        if (permits.isAvailableTo(share)) {
            acquire(task, share);
        } else if (mayOverdraw() && mayBeAwaited(task, share)) {
            overdraw(task, share);
        } else if (hasRoom(task, share)) {
            task.state = State.WAITING;
            task.hadToWait = true;
            queue.add(task, share);
            timeouts.add(task);
            lending.queued(task);
        } else {
            permits.forgetIfIdle(share);
            return Reason.QUEUE_FULL;
        }
        return null;
    }

    /** Whether a running task may be waiting for this one without being its ancestor. None waits for a new web request. */
    private static boolean mayBeAwaited(Task task, Share share) {
        return task.kind == Kind.CONTINUATION || (share.permits == 0 && !task.owner.isFirstOfRequest());
    }

    private boolean mayOverdraw() {
        return overdrawn == null && overdraftUntil - System.nanoTime() > 0;
    }

    private void overdraw(Task task, Share share) {
        overdrawn = task;
        overdraftUntil = System.nanoTime() + overdraftNanos;
        startWithoutPermit(task, share);
    }

    /** It does not count as a permit in use, so it takes nothing from the reserve of other operations. */
    private void startWithoutPermit(Task task, Share share) {
        permits.forgetIfIdle(share);
        makeReady(task);
    }

    private boolean hasRoom(Task task, Share share) {
        if (task.kind == Kind.CONTINUATION) {
            return !task.awaitsStart || queue.hasRoomInHeap(share, settings);
        }
        return queue.hasRoom(task, share, finishing, settings)
                || ((long) queue.calls() - settings.queueCapacity() - finishing < NESTED_CAPACITY
                        && PermitLending.runningAncestor(task) != null);
    }

    private void acquire(Task task, Share share) {

        permits.acquire(task, share);
        makeReady(task);
    }

    private void makeReady(Task task) {
        task.state = State.READY;
        ready.add(task);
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
            if (!task.isRunning()) {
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
        return found == State.NEW || found == State.WAITING || found == State.READY;
    }

    /** Counts a caller who gave up. A call may span many tasks, so {@link #cancel} cannot. */
    public void countCancellation(boolean started) {
        listeners.publish(listener -> listener.cancelled(started));
    }

    /** Interrupts a running task if {@code interrupt-on-cancel} is set. */
    public void interrupt(Task task) {
        if (settings.interruptOnCancel()) {
            task.interruptIf(thread -> true);
        }
    }

    /** The running task has opened a stream. It keeps its permit, and its continuations use that, until it is released. */
    public void keepPermit(Task task) {
        update(() -> {
            task.keepsPermit = true;
            streams.add(task);
            WebRequest request = task.owner.request();
            for (Task waiting : request == null ? List.<Task>of() : queue.callsOf(request)) {
                streams.adopt(waiting);
                lending.queued(waiting);
            }
        });
    }

    public void releasePermit(Task task) {
        update(() -> {
            task.keepsPermit = false;
            streams.remove(task);
            if (task.state == State.HOLDING) {
                end(task);
            }
        });
    }

    /**
     * Whether the task on this thread is about to hand over its result. Its caller may come straight back with another call, before
     * this thread has given up its permit, and must not be rejected for that.
     */
    public void setFinishing(Task task, boolean now) {
        task.answered = now && !task.keepsPermit;
        if (task.finishing != now && (!now || queue.calls() >= settings.queueCapacity())) {
            synchronized (lock) {
                if (task.state == State.RUNNING) {
                    task.finishing = now;
                    finishing += now ? 1 : -1;
                }
            }
        }
    }

    /** Moves a task to its last state, and passes on its permit if it had one. */
    private void end(Task task) {
        State from = task.state;
        task.state = State.DONE;
        switch (from) {
            case WAITING -> permits.forgetIfIdle(dequeue(task));
            case READY -> ready.remove(task);
            case RUNNING -> leaveThread(task);
            case HOLDING -> {}
            case NEW, DONE -> {
                return;
            }
        }
        if (task.holder != null) {
            task.holder.pulls--;
            task.holder.idleSince = System.nanoTime();
        }
        if (task == overdrawn) {
            overdrawn = null;
        }
        if (!siblings.isEmpty()) {
            siblings.remove(task);
        }
        lending.ended(task);
        permits.release(task);
        grantPermits();
        shutdown.check(isBusy());
    }

    private void leaveThread(Task task) {
        running--;
        finishing -= task.finishing ? 1 : 0;
    }

    private void grantPermits() {
        while (queue.size() > 0) {
            Task next = queue.choose(permits::isAvailableTo, settings.maxConcurrency() > 1);
            if (next == null) {
                break;
            }
            acquire(next, dequeue(next));
        }
        Task awaited = queue.size() > 0 && mayOverdraw() ? queue.oldest(Pool::mayBeAwaited) : null;
        if (awaited != null) {
            overdraw(awaited, dequeue(awaited));
        }
    }

    private Share dequeue(Task task) {
        timeouts.remove(task);
        lending.leftQueue(task);
        return queue.remove(task);
    }

    private void startOnBorrowedPermit(Task task) {
        startWithoutPermit(task, dequeue(task));
    }

    private boolean isBusy() {
        return permits.inUse() + running + ready.size() > 0;
    }

    private void startMonitoring() {
        if (!monitoring) {
            monitoring = true;
            timer.after(PoolMonitor.INTERVAL_NANOS, () -> timer.callBack(this::monitor));
        }
    }

    private void monitor() {
        try {
            monitor.check(snapshot());
        } finally {
            synchronized (lock) {
                monitoring = false;
                if (isBusy() && !shutdown.isStopped()) {
                    startMonitoring();
                }
            }
        }
    }

    private PoolSnapshot snapshot() {
        synchronized (lock) {
            return new PoolSnapshot(
                    settings,
                    workers.runningTasks().toList(),
                    streams.idle(),
                    queue.size(),
                    started,
                    System.nanoTime());
        }
    }

    /** Lets one task at a time run beyond the limit, until none has needed to for {@code nanos}. */
    void allowOverdraft(long nanos) {
        update(() -> {
            overdraftNanos = nanos;
            overdraftUntil = System.nanoTime() + nanos;
            grantPermits();
        });
    }

    /** Runs another of a task's queued children, beyond the limit. */
    void startSibling(Task lender) {
        update(() -> {
            Set<Task> children = lender.queuedChildren;
            if (children != null && !children.isEmpty() && siblings.size() < MAX_SIBLINGS) {
                Task child = children.iterator().next();
                siblings.add(child);
                startWithoutPermit(child, dequeue(child));
            }
        });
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
            Task last = worker.task;
            if (last != null && last.keepsPermit) {
                leaveThread(last);
                last.state = State.HOLDING;
                last.idleSince = System.nanoTime();
            } else if (last != null) {
                end(last);
            }
            Task task = ready.oldest();
            worker.task = task;
            if (task != null) {
                ready.remove(task);
                task.state = State.RUNNING;
                running++;
                started++;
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
        expired.forEach(task -> timer.callBack(() -> reject(task, Reason.WAIT_EXCEEDED)));
    }

    private void reject(Rejectable work, Reason reason) {
        WorkerThread.runGuarded(() -> work.reject(() -> rejection(reason)));
    }

    OffloadRejectedException rejection(Reason reason) {
        listeners.publish(listener -> listener.rejected(reason));
        return new OffloadRejectedException(settings.name(), reason);
    }

    /** Registers a stream, or other admitted work that is between two tasks. A drain waits for it, and a stop rejects it. */
    public void opened(OpenWork work) {
        shutdown.open.add(work);
    }

    public void closed(OpenWork work) {
        if (shutdown.open.remove(work) && shutdown.hasBegun()) {
            update(() -> shutdown.check(isBusy()));
        }
    }

    /** Admits calls again, after {@link #drain} or {@link #stop}. */
    public void start() {
        timer.keepAlive(keepAliveNanos);
        boolean restart = shutdown.isStopped();
        shutdown.reopen();
        if (restart) {
            listeners.publish(PoolListener::restarted);
        }
    }

    /** From now on admits only calls from admitted work. The future completes when none of that is left. */
    public CompletableFuture<Void> drain() {
        synchronized (lock) {
            return shutdown.drain(isBusy());
        }
    }

    /** Whether all that is left is streams that wait for their sources, with a thread or without. */
    boolean onlyAwaitsSources() {
        PoolSnapshot state = snapshot();
        return state.queued() == 0
                && shutdown.open.stream().allMatch(OpenWork::awaitsSource)
                && state.running().size() <= shutdown.open.size()
                && state.running().stream().allMatch(task -> ThreadWaits.isInQueue(task.thread));
    }

    void rejectOpen(Predicate<OpenWork> which) {
        shutdown.open.stream().filter(which).forEach(work -> reject(work, Reason.SHUTDOWN));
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
        List<Task> unfinished;
        List<WorkerThread> parked;
        synchronized (lock) {
            shutdown.stop();
            queued = Stream.concat(queue.stream(), ready.stream()).toList();
            queued.stream().filter(task -> task.kind == Kind.CALL).forEach(this::end);
            unfinished = workers.runningTasks().toList();
            parked = workers.takeIdle();
            timeouts.cancel();
        }
        shutdown.unfinished(queued, unfinished).forEach(work -> reject(work, Reason.SHUTDOWN));
        unfinished.forEach(this::interrupt);
        listeners.publish(PoolListener::stopped);
        parked.forEach(WorkerThread::unpark);
        update(() -> {});
        timer.keepAlive(10 * MILLISECOND);
    }

    /** Tasks that run or are about to, nested calls beyond the limit included, and streams that hold a permit. */
    public int active() {
        synchronized (lock) {
            return running + ready.size() + streams.idle().size();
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
