package dev.offload.offloading.scheduler;

import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicLong;

/** Makes a pool's threads. They inherit nothing from the thread that needed them, which is serving some request. */
final class WorkerThreads implements ThreadFactory {

    private final ClassLoader classLoader = Thread.currentThread().getContextClassLoader();
    private final AtomicLong count = new AtomicLong();
    private final ThreadFactory kind;
    private final String prefix;

    WorkerThreads(PoolSettings settings) {
        this.kind = settings.virtualThreads() ? virtual() : WorkerThreads::platform;
        this.prefix = "offload-" + settings.name() + "-";
    }

    @Override
    public Thread newThread(Runnable runner) {
        Thread thread = kind.newThread(runner);
        thread.setName(prefix + count.incrementAndGet());
        thread.setContextClassLoader(classLoader);
        return thread;
    }

    @SuppressWarnings("ThreadPriorityCheck")
    private static Thread platform(Runnable runner) {
        Thread thread = new Thread(null, runner, "offload", 0, false);
        thread.setDaemon(true);
        thread.setPriority(Thread.NORM_PRIORITY);
        return thread;
    }

    // Spring's own factory for virtual threads lets them inherit thread-locals.
    private static ThreadFactory virtual() {
        try {
            Class<?> type = Class.forName("java.lang.Thread$Builder");
            Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
            type.getMethod("inheritInheritableThreadLocals", boolean.class).invoke(builder, false);
            return (ThreadFactory) type.getMethod("factory").invoke(builder);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("This JVM has no virtual threads", e);
        }
    }
}
