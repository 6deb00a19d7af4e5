package dev.offload.autoconfigure;

import dev.offload.detection.watchdog.Watchdog;
import org.springframework.context.SmartLifecycle;

/** In the default phase, the watchdog starts after the server and stops before anything is taken down. */
final class WatchdogLifecycle implements SmartLifecycle {

    private final Watchdog watchdog;

    WatchdogLifecycle(Watchdog watchdog) {
        this.watchdog = watchdog;
    }

    @Override
    public void start() {
        watchdog.start();
    }

    @Override
    public void stop() {
        watchdog.stop();
    }

    @Override
    public boolean isRunning() {
        return watchdog.isRunning();
    }
}
