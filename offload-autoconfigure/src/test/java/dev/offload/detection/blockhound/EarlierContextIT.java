package dev.offload.detection.blockhound;

import static dev.offload.detection.blockhound.Contexts.findings;
import static dev.offload.detection.blockhound.Contexts.small;
import static dev.offload.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.hound.Parking;
import dev.offload.detection.findings.Culprits;
import dev.offload.detection.watchdog.LoopGroup;
import dev.offload.detection.watchdog.Watchdog;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.context.ConfigurableApplicationContext;
import reactor.core.scheduler.NonBlocking;

/** As in a test suite whose first context has BlockHound off, and stays in the context cache. */
@Tag("blockhound")
class EarlierContextIT {

    @Test
    void heartbeatsOfAnEarlierWatchdogDoNotHideItsLoopFromBlockHound() {
        // The low threshold makes heartbeats frequent enough to fall into every installation.
        Watchdog earlier = new Watchdog(true, Duration.ofMillis(4), new Culprits(List.of()));
        QueueLoop loop = new QueueLoop();
        loop.start();
        earlier.watch(loop);
        earlier.start();
        loop.awaitHeartbeats();

        try (ConfigurableApplicationContext context = small().run()) {
            loop.execute(Parking::park);

            eventually(() -> assertThat(findings(context)).contains("LockSupport#parkNanos in Parking#park"));
            loop.awaitHeartbeats();
        } finally {
            earlier.stop();
            loop.interrupt();
        }
    }

    /** The watchdog cannot tell when this loop is idle, so it never skips a heartbeat. */
    private static final class QueueLoop extends Thread implements NonBlocking, LoopGroup, LoopGroup.Loop {

        private final BlockingQueue<Runnable> tasks = new LinkedBlockingQueue<>();
        private final AtomicInteger ran = new AtomicInteger();

        void awaitHeartbeats() {
            int before = ran.get();
            eventually(() -> assertThat(ran).hasValueGreaterThan(before + 3));
        }

        @Override
        public void run() {
            try {
                while (true) {
                    tasks.take().run();
                    ran.incrementAndGet();
                }
            } catch (InterruptedException e) {
                interrupt();
            }
        }

        @Override
        public void execute(Runnable task) {
            tasks.add(task);
        }

        @Override
        public Loop loopOf(Thread thread) {
            return thread.equals(this) ? this : null;
        }

        @Override
        public boolean isOpen() {
            return isAlive();
        }

        @Override
        public boolean isClosed() {
            return !isAlive();
        }
    }
}
