package dev.offload.offloading.scheduler;

import dev.offload.OffloadRejectedException;
import dev.offload.OffloadRejectedException.Reason;
import dev.offload.offloading.scheduler.Task.Kind;
import dev.offload.offloading.scheduler.Task.State;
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
 * One scheduler's places, queue and threads. A task gets one of {@code max-concurrency} places, at once or after a wait
 * in the {@link Backlog}, and then one of the {@link Runners}.
 *
 * <p>Every change of a task's state happens under one lock, so a task starts, is cancelled or is refused, and only one
 * of these. Nothing under the lock blocks or calls the application.
 */
public final class Pool {

    /** Room beyond {@code queue-capacity} for calls from its own running tasks, which may be waiting for them. */
    static final int NESTED_ROOM = 10_000;

    private static final Logger log = LoggerFactory.getLogger(Pool.class);
    private static final long MILLISECOND = TimeUnit.MILLISECONDS.toNanos(1);

    final Listeners listeners = new Listeners();

    private final Object lock = new Object();
    private final PoolSettings settings;
    private final ThreadFactory threads;
    private final long keepAliveNanos;
    private final PoolTimer timer;
    private final Backlog backlog;
    private final TaskList ready = new TaskList();
    private final Runners runners;
    private final Nesting nesting = new Nesting(this::promote, this::checkSoon);
    private final Expiry expiry;
    private final Closing closing;

    private int places;
    private int running;
    private int finishing;

    public Pool(PoolSettings settings) {
        this(settings, new WorkerThreads(settings), Duration.ofSeconds(60));
    }

    Pool(PoolSettings settings, ThreadFactory threads, Duration keepAlive) {
        this.settings = settings;
        this.threads = threads;
        this.keepAliveNanos = keepAlive.toNanos();
        this.timer = new PoolTimer(settings.name());
        this.backlog = new Backlog(settings);
        this.expiry = new Expiry(settings, timer, this::expire);
        this.closing = new Closing(settings, timer);
        this.runners = new Runners(() -> new Runner(this, keepAliveNanos));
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
     * @throws OffloadRejectedException if it is a command that is not admitted
     */
    public void submit(Task task) {
        task.submittedAt = System.nanoTime();
        Reason refusal;
        Runner runner = null;
        synchronized (lock) {
            if (task.state != State.NEW) {
                return;
            }
            refusal = refusal(task);
            if (refusal == null) {
                admit(task);
                runner = runnerToWake();
            } else {
                task.state = State.DONE;
            }
        }
        if (refusal == null) {
            wake(runner, task);
        } else if (task.kind == Kind.CALL) {
            refuse(task, refusal);
        } else {
            throw rejection(refusal);
        }
    }

    private @Nullable Reason refusal(Task task) {
        if (task.kind == Kind.CONTINUATION) {
            return null;
        }
        if (closing.refuses(task.parent != null)) {
            return Reason.SHUTDOWN;
        }
        long excess = (long) backlog.calls() - settings.queueCapacity() - finishing;
        boolean room = places < settings.maxConcurrency()
                || excess < 0
                || (excess < NESTED_ROOM && Nesting.sponsorOf(task) != null);
        return room ? null : Reason.QUEUE_FULL;
    }

    private void admit(Task task) {
        if (places < settings.maxConcurrency()) {
            places++;
            task.state = State.READY;
            ready.add(task);
        } else {
            task.state = State.WAITING;
            task.hadToWait = true;
            backlog.add(task);
            expiry.add(task);
            nesting.queued(task);
        }
    }

    /**
     * The task's caller has given up. If it has not started, it never will, and this returns true. Otherwise it runs
     * on, and is interrupted only under {@code interrupt-on-cancel}.
     */
    public boolean cancel(Task task) {
        State found;
        Runner runner;
        synchronized (lock) {
            found = task.state;
            if (found != State.RUNNING) {
                end(task);
            }
            if (task.hadToWait && task.kind != Kind.CONTINUATION && found != State.DONE) {
                backlog.lost();
            }
            runner = runnerToWake();
        }
        wake(runner, null);
        if (found == State.RUNNING) {
            interrupt(task);
        }
        return found != State.RUNNING && found != State.DONE;
    }

    /** Counts a caller who gave up. A call may span many tasks, so {@link #cancel} cannot. */
    public void countCancellation(boolean started) {
        listeners.tell(listener -> listener.cancelled(started));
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
     * this thread has given up its place, and must not be refused for that.
     */
    public void finishing(Task task) {
        if (backlog.calls() >= settings.queueCapacity()) {
            synchronized (lock) {
                if (task.state == State.RUNNING && !task.finishing) {
                    task.finishing = true;
                    finishing++;
                }
            }
        }
    }

    /** Moves a task to its last state, and passes on its place if it had one. */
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
        if (nesting.ended(task) && from != State.WAITING) {
            Task next = backlog.choose();
            if (next == null) {
                places--;
            } else {
                promote(next);
            }
        }
        closing.check(places);
    }

    private void dequeue(Task task) {
        backlog.remove(task);
        expiry.remove(task);
        nesting.leftQueue(task);
    }

    private void promote(Task task) {
        dequeue(task);
        task.state = State.READY;
        ready.add(task);
    }

    private void checkSoon(Task sponsor) {
        timer.after(MILLISECOND, () -> update(() -> nesting.stillRunning(sponsor)));
    }

    private void update(Runnable change) {
        Runner runner;
        synchronized (lock) {
            change.run();
            runner = runnerToWake();
        }
        wake(runner, null);
    }

    /** Ends the runner's last task and gives it the next, if there is one. Returns false if the thread is to end. */
    boolean exchange(Runner runner) {
        Runner another = null;
        synchronized (lock) {
            runners.arrived(runner);
            if (runner.task != null) {
                end(runner.task);
            }
            Task task = ready.oldest();
            runner.task = task;
            if (task != null) {
                ready.remove(task);
                task.state = State.RUNNING;
                running++;
                nesting.started(task);
                another = runnerToWake();
            } else if (closing.isStopped()) {
                runners.remove(runner);
                return false;
            } else {
                runners.park(runner);
            }
        }
        wake(another, null);
        return true;
    }

    boolean retire(Runner runner) {
        synchronized (lock) {
            return runners.retireIfIdle(runner);
        }
    }

    private @Nullable Runner runnerToWake() {
        return ready.oldest() == null ? null : runners.call();
    }

    private void wake(@Nullable Runner runner, @Nullable Task submitted) {
        if (runner == null || runner.unpark()) {
            return;
        }
        try {
            threads.newThread(runner).start();
        } catch (Throwable failure) {
            threadFailed(runner, submitted, failure);
        }
    }

    /** Refuses one call that has a caller to tell. What else is ready goes to a thread that ends its task, or a retry. */
    private void threadFailed(Runner runner, @Nullable Task submitted, Throwable failure) {
        Task victim;
        synchronized (lock) {
            runners.remove(runner);
            victim = ready.stream()
                    .filter(task -> task.kind == Kind.CALL || (task == submitted && task.kind == Kind.COMMAND))
                    .findFirst()
                    .orElse(null);
            if (victim != null) {
                end(victim);
            }
        }
        Runner.quietly(() -> timer.after(50 * MILLISECOND, () -> update(() -> {})));
        if (victim != null) {
            log.error("Scheduler '{}' could not start a thread: {}", settings.name(), failure.toString());
            Supplier<OffloadRejectedException> rejection = () ->
                    (OffloadRejectedException) rejection(Reason.QUEUE_FULL).initCause(failure);
            if (victim.kind == Kind.COMMAND) {
                throw rejection.get();
            }
            Runner.quietly(() -> victim.refuse(rejection));
        }
    }

    private void expire() {
        List<Task> expired = new ArrayList<>();
        synchronized (lock) {
            expiry.sweep(task -> {
                end(task);
                expired.add(task);
            });
        }
        expired.forEach(task -> refuse(task, Reason.WAIT_EXCEEDED));
    }

    private void refuse(Refusable work, Reason reason) {
        Runner.quietly(() -> work.refuse(() -> rejection(reason)));
    }

    OffloadRejectedException rejection(Reason reason) {
        listeners.tell(listener -> listener.rejected(reason));
        return new OffloadRejectedException(settings.name(), reason);
    }

    /** Registers admitted work that holds no thread just now. A drain waits for it, and a stop refuses it. */
    public void opened(Refusable work) {
        closing.open.add(work);
    }

    public void closed(Refusable work) {
        if (closing.open.remove(work) && closing.hasBegun()) {
            update(() -> closing.check(places));
        }
    }

    /** Admits calls again, after {@link #drain} or {@link #stop}. */
    public void start() {
        timer.keepAlive(keepAliveNanos);
        closing.reopen();
    }

    /** From now on admits only calls from admitted work. The future completes when none of that is left. */
    public CompletableFuture<Void> drain() {
        synchronized (lock) {
            return closing.drain(places);
        }
    }

    public boolean isStopped() {
        return closing.isStopped();
    }

    /**
     * Admits nothing more, and fails every call that has not ended. Commands and continuations still run: nobody could
     * be told that they did not, and continuations close what their calls opened. Threads end as they fall idle.
     */
    public void stop() {
        List<Task> queued;
        List<Task> started;
        List<Runner> parked;
        synchronized (lock) {
            closing.stop();
            queued = Stream.concat(backlog.stream(), ready.stream()).toList();
            queued.stream().filter(task -> task.kind == Kind.CALL).forEach(this::end);
            started = runners.runningTasks().toList();
            parked = runners.takeIdle();
            expiry.disarm();
        }
        closing.remains(queued, started).forEach(work -> refuse(work, Reason.SHUTDOWN));
        started.forEach(this::interrupt);
        listeners.tell(PoolListener::stopped);
        parked.forEach(Runner::unpark);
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
        return backlog.size();
    }

    public long oldestQueuedNanos() {
        synchronized (lock) {
            return backlog.oldestAge(System.nanoTime());
        }
    }

    /** The longest-running tasks, oldest first. */
    public List<RunningTask> oldestRunning(int limit) {
        List<Task> tasks;
        synchronized (lock) {
            tasks = runners.runningTasks().toList();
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
