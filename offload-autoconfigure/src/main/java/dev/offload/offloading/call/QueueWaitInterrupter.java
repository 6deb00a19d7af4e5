package dev.offload.offloading.call;

import dev.offload.offloading.scheduler.PoolTimer;
import dev.offload.offloading.scheduler.Task;
import dev.offload.offloading.scheduler.ThreadWaits;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Frees the threads of a cancelled stream whose source stays parked in a {@code BlockingQueue}'s wait, and would swallow
 * the next message. It interrupts nothing else, as an interrupt closes a {@code FileChannel} for all who share it.
 */
final class QueueWaitInterrupter {
    private static final long INTERVAL_NANOS = TimeUnit.MILLISECONDS.toNanos(400);

    private final PoolTimer timer;

    /** The tasks that are inside the source. A task is listed again when the source is entered from within itself. */
    private final List<Task> inside = new CopyOnWriteArrayList<>();

    private final AtomicBoolean checking = new AtomicBoolean();
    private volatile boolean cancelled;
    private volatile boolean interrupted;

    QueueWaitInterrupter(PoolTimer timer) {
        this.timer = timer;
    }

    /** Runs a job that enters the source. */
    void watch(Runnable job) {
        Task task = Objects.requireNonNull(Task.current());
        inside.add(task);
        if (cancelled) {
            startChecking();
        }
        try {
            job.run();
        } finally {
            // Task.interruptIf holds this monitor, so no interrupt can come after the flag is cleared.
            synchronized (task) {
                inside.remove(task);
            }
            clearFlag();
        }
    }

    void cancelled() {
        cancelled = true;
        startChecking();
    }

    List<Task> tasksInside() {
        return inside.stream().distinct().toList();
    }

    boolean hasInterrupted() {
        return interrupted;
    }

    /** Code that catches {@code InterruptedException} usually sets the flag again. */
    void clearFlag() {
        if (interrupted && Task.current() != null) {
            Thread.interrupted();
        }
    }

    private void startChecking() {
        if (!inside.isEmpty() && !checking.getAndSet(true)) {
            checkLater(List.of());
        }
    }

    /** A task is interrupted if two checks in a row find it parked. */
    private void checkLater(List<Task> parkedBefore) {
        timer.after(INTERVAL_NANOS, () -> {
            List<Task> parked = tasksInside().stream()
                    .filter(task -> ThreadWaits.isInQueue(task.thread()))
                    .toList();
            parked.stream().filter(parkedBefore::contains).forEach(this::interrupt);
            if (inside.isEmpty()) {
                checking.set(false);
                startChecking();
            } else {
                checkLater(parked);
            }
        });
    }

    private void interrupt(Task task) {
        task.interruptIf(thread -> {
            boolean parked = inside.contains(task) && ThreadWaits.isInQueue(thread);
            if (parked) {
                interrupted = true;
            }
            return parked;
        });
    }
}
