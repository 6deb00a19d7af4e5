package dev.offload.detection.findings;

import dev.offload.util.DaemonThreads;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.ThreadFactory;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/**
 * Logs on a thread of its own. A detector must not wait for an appender, which may be what an event loop is stuck in.
 * The thread starts with a message and ends when it has written them all.
 *
 * <p>It uses no executor, as their locks park. BlockHound reports a call just before its thread parks, and a park in
 * between would use up the wake-up that the call is about to wait for.
 */
public final class AsyncLog implements AutoCloseable {
    private static final int CAPACITY = 256;
    private static final long CLOSE_TIMEOUT_MILLIS = 2_000;

    private final Logger logger;
    private final ThreadFactory threads;

    // Guarded by this.
    private final Queue<Consumer<Logger>> queue = new ArrayDeque<>();
    private @Nullable Thread writer;
    private boolean closed;

    public AsyncLog(Logger logger, String threadName) {
        this.logger = logger;
        this.threads = DaemonThreads.named(threadName);
    }

    /** Replaces line breaks and control characters, as a thread's name can come from a request. */
    public static String printable(String threadName) {
        return threadName.replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]", "?");
    }

    /** Runs {@code task} on the log thread, in order. It is dropped if the queue is full or the log is closed. */
    public synchronized void submit(Consumer<Logger> task) {
        if (closed || queue.size() >= CAPACITY) {
            return;
        }
        queue.add(task);
        if (writer == null) {
            Thread thread = threads.newThread(this::write);
            thread.start();
            writer = thread;
        }
    }

    private void write() {
        for (Consumer<Logger> task = next(); task != null; task = next()) {
            try {
                task.accept(logger);
            } catch (Throwable appenderFailed) {
                // There is nowhere to report that.
            }
        }
    }

    private synchronized @Nullable Consumer<Logger> next() {
        Consumer<Logger> task = queue.poll();
        if (task == null) {
            writer = null;
        }
        return task;
    }

    /** Waits briefly for the queued messages to be written. */
    @Override
    public void close() {
        Thread last;
        synchronized (this) {
            closed = true;
            last = writer;
        }
        try {
            if (last != null) {
                last.join(CLOSE_TIMEOUT_MILLIS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
