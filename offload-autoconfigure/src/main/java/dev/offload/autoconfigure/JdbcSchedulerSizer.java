package dev.offload.autoconfigure;

import dev.offload.offloading.scheduler.Pool;
import dev.offload.offloading.scheduler.PoolListener;
import dev.offload.offloading.scheduler.PoolSettings;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;

/**
 * Gives the {@code jdbc} scheduler one permit less than the connection pool has connections, so that a health check
 * always gets one. It waits for the application's beans, as the {@code DataSource} may depend on some that offload.
 */
record JdbcSchedulerSizer(Pool scheduler, Supplier<List<Integer>> poolSizes) implements SmartInitializingSingleton {
    private static final Logger log = LoggerFactory.getLogger(JdbcSchedulerSizer.class);

    @Override
    public void afterSingletonsInstantiated() {
        List<Integer> sizes = poolSizes.get();
        if (sizes.size() == 1) {
            scheduler.setMaxConcurrency(Math.max(1, sizes.get(0) - 1));
            return;
        }
        AtomicBoolean used = new AtomicBoolean();
        scheduler.addListener(new PoolListener() {
            @Override
            public void waited(long nanos) {
                if (!used.get() && !used.getAndSet(true)) {
                    PoolSettings settings = scheduler.settings();
                    log.info(
                            "Scheduler '{}' runs {} calls at once: it takes its limit from a connection pool only if there is one, and there are {}. To change that, set {}.",
                            settings.name(),
                            settings.maxConcurrency(),
                            sizes.size(),
                            settings.property("max-concurrency"));
                }
            }
        });
    }
}
