package dev.offload.autoconfigure;

import dev.offload.offloading.scheduler.Pools;
import java.time.Duration;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.context.SmartLifecycle;

/** Lets admitted work finish when the context stops. The pools take work before it starts, for other beans' set-up. */
final class SchedulersLifecycle implements SmartLifecycle, DisposableBean {

    /**
     * After all that brings work: the web server, listeners and scheduled tasks. Before phase 0, where connection
     * factories and WebClient's resources stop.
     */
    private static final int PHASE = 1;

    private final Pools pools;
    private final Duration timeout;
    private volatile boolean running;
    private volatile boolean stopped;

    SchedulersLifecycle(Pools pools, Duration timeout) {
        this.pools = pools;
        this.timeout = timeout;
    }

    @Override
    public void start() {
        pools.start();
        stopped = false;
        running = true;
    }

    @Override
    public void stop() {
        pools.stop(timeout);
        stopped = true;
        running = false;
    }

    /** A context that failed to start never calls {@link #stop}. */
    @Override
    public void destroy() {
        if (!stopped) {
            pools.stop(Duration.ZERO);
        }
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    /** A paused context's beans may still make calls, and its periodic tasks go on. Spring 6 has no pause. */
    @Override
    public boolean isPauseable() {
        return false;
    }

    @Override
    public int getPhase() {
        return PHASE;
    }
}
