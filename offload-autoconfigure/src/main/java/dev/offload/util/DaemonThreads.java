package dev.offload.util;

import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import reactor.core.scheduler.NonBlocking;

/**
 * Creates the library's threads. They inherit no thread-local, priority or class loader from the thread that starts
 * them, which may be serving a request. Their context class loader is that of the thread that created this factory.
 */
public final class DaemonThreads implements ThreadFactory {
    private final @Nullable ClassLoader classLoader = Thread.currentThread().getContextClassLoader();
    private final Supplier<String> names;
    private final ThreadFactory delegate;

    private DaemonThreads(Supplier<String> names, ThreadFactory delegate) {
        this.names = names;
        this.delegate = delegate;
    }

    public static ThreadFactory named(String name) {
        return new DaemonThreads(() -> name, DaemonThreads::platform);
    }

    /** Threads on which Reactor and BlockHound forbid blocking. */
    public static ThreadFactory nonBlocking(String name) {
        return new DaemonThreads(() -> name, NonBlockingThread::new);
    }

    /** Threads named {@code prefix} and a number that starts at 1. */
    public static ThreadFactory numbered(String prefix, boolean virtual) {
        AtomicLong count = new AtomicLong();
        return new DaemonThreads(() -> prefix + count.incrementAndGet(), virtual ? virtual() : DaemonThreads::platform);
    }

    @Override
    @SuppressWarnings("ThreadPriorityCheck")
    public Thread newThread(Runnable work) {
        Thread thread = delegate.newThread(work);
        thread.setName(names.get());
        thread.setDaemon(true);
        thread.setPriority(Thread.NORM_PRIORITY);
        thread.setContextClassLoader(classLoader);
        return thread;
    }

    private static Thread platform(Runnable work) {
        return new Thread(null, work, "offload", 0, false);
    }

    private static ThreadFactory virtual() {
        return Thread.ofVirtual().inheritInheritableThreadLocals(false).factory();
    }

    private static final class NonBlockingThread extends Thread implements NonBlocking {
        NonBlockingThread(Runnable work) {
            super(null, work, "offload", 0, false);
        }
    }
}
