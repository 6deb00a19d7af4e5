package dev.offload.detection.watchdog;

import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Threads that must not block. The watchdog asks about threads that already run, so it starts none. */
public interface LoopGroup {

    /** The loop that {@code thread} runs, or null if the thread is not one of this group's. */
    @Nullable
    Loop loopOf(Thread thread);

    /** Once true, the group is forgotten. */
    boolean isClosed();

    /** One thread's queue of tasks. */
    interface Loop extends Executor {

        /** Asked before each heartbeat and while one waits. Once false, the loop gets no more. */
        boolean isOpen();
    }
}
