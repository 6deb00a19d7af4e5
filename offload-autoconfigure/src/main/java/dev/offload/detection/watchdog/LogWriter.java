package dev.offload.detection.watchdog;

import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs on a thread of its own, because the appender may be the very thing that a loop is stuck in. */
final class LogWriter {

    private static final Logger log = LoggerFactory.getLogger("dev.offload.watchdog.Watchdog");
    private static final int MAX_WAITING = 256;

    private volatile @Nullable Thread thread;
    private final ThreadPoolExecutor executor = new ThreadPoolExecutor(
            0,
            1,
            10,
            TimeUnit.SECONDS,
            new ArrayBlockingQueue<>(MAX_WAITING),
            this::newThread,
            new ThreadPoolExecutor.DiscardPolicy());

    @SuppressWarnings("FutureReturnValueIgnored") // An appender's failure stays in the future; it cannot be logged.
    void write(Consumer<Logger> message) {
        executor.submit(() -> message.accept(log));
    }

    void close() {
        executor.shutdown();
        Thread last = thread;
        if (last != null) {
            Daemons.awaitEnd(last);
        }
    }

    private Thread newThread(Runnable work) {
        Thread created = Daemons.create("offload-watchdog-log", work);
        thread = created;
        return created;
    }
}
