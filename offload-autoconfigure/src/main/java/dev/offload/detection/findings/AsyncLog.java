package dev.offload.detection.findings;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.offload.util.DaemonThreads;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Consumer;
import org.slf4j.Logger;

/**
 * Logs on a thread of its own. A detector must not wait for an appender, which may be what an event loop is stuck in.
 * The thread starts with the first message and ends when it is idle.
 */
public final class AsyncLog implements AutoCloseable {

    private static final int QUEUE_CAPACITY = 256;
    private static final long KEEP_ALIVE_SECONDS = 10;
    private static final long CLOSE_TIMEOUT_SECONDS = 2;

    private final Logger logger;
    private final ThreadPoolExecutor executor;

    public AsyncLog(Logger logger, String threadName) {
        this.logger = logger;
        executor = new ThreadPoolExecutor(
                0,
                1,
                KEEP_ALIVE_SECONDS,
                SECONDS,
                new ArrayBlockingQueue<>(QUEUE_CAPACITY),
                DaemonThreads.named(threadName),
                new ThreadPoolExecutor.DiscardPolicy());
    }

    /** Replaces line breaks and control characters, as a thread's name can come from a request. */
    public static String printable(String threadName) {
        return threadName.replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]", "?");
    }

    /** Runs {@code task} on the log thread, in order. It is dropped if the queue is full or the log is closed. */
    @SuppressWarnings("FutureReturnValueIgnored") // The future swallows an appender's failure, which cannot be logged.
    public void submit(Consumer<Logger> task) {
        executor.submit(() -> task.accept(logger));
    }

    /** Waits briefly for the queued messages to be written. */
    @Override
    public void close() {
        executor.shutdown();
        try {
            executor.awaitTermination(CLOSE_TIMEOUT_SECONDS, SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
