package dev.offload.autoconfigure;

import dev.offload.Offload;
import dev.offload.autoconfigure.OffloadProperties.Threads;
import dev.offload.metrics.SchedulerMeters;
import dev.offload.offloading.call.Hops;
import dev.offload.offloading.context.ContextCapture;
import dev.offload.offloading.context.ThreadRequestId;
import dev.offload.offloading.scheduler.PoolSettings;
import dev.offload.offloading.scheduler.Pools;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.SearchStrategy;
import org.springframework.boot.autoconfigure.context.LifecycleProperties;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.env.Environment;

/** The schedulers and the {@link Offload} bean. */
@AutoConfiguration
@EnableConfigurationProperties(OffloadProperties.class)
@Import(OffloadPropertiesValidator.class)
public final class SchedulersAutoConfiguration {

    @Bean
    @Lazy(false)
    Pools offloadPools(OffloadProperties properties, Environment environment) {
        boolean bootsAreVirtual = Runtime.version().feature() >= 21
                && environment.getProperty("spring.threads.virtual.enabled", Boolean.class, false);
        Map<String, PoolSettings> byKey = new LinkedHashMap<>();
        byKey.put(Pools.DEFAULT, settings(Pools.DEFAULT, OffloadProperties.Scheduler.defaults(), bootsAreVirtual));
        // The binder gives "my-db" and an environment variable's "mydb" an entry each, with the same values. The
        // longest spelling names the threads and the meters.
        properties
                .schedulers()
                .forEach((name, scheduler) -> byKey.compute(
                        Pools.key(name),
                        (key, other) -> settings(
                                other == null || name.length() > other.name().length() ? name : other.name(),
                                scheduler,
                                bootsAreVirtual)));
        return new Pools(byKey.values());
    }

    private static PoolSettings settings(String name, OffloadProperties.Scheduler scheduler, boolean virtualByDefault) {
        return new PoolSettings(
                name,
                scheduler.maxConcurrency(),
                scheduler.queueCapacity(),
                scheduler.maxQueueWait(),
                scheduler.threads() == null ? virtualByDefault : scheduler.threads() == Threads.VIRTUAL,
                scheduler.interruptOnCancel());
    }

    @Bean
    SchedulersLifecycle offloadSchedulersLifecycle(Pools pools, Environment environment) {
        Duration timeout = Binder.get(environment)
                .bindOrCreate("spring.lifecycle", LifecycleProperties.class)
                .getTimeoutPerShutdownPhase();
        return new SchedulersLifecycle(pools, timeout);
    }

    @Bean
    Hops offloadHops(Pools pools, OffloadProperties properties, ObjectProvider<ThreadRequestId> servletRequests) {
        ThreadRequestId requestId = servletRequests.getIfAvailable(() -> () -> null);
        return new Hops(pools, new ContextCapture(properties.context().mdcKeys(), requestId));
    }

    @Bean
    @ConditionalOnMissingBean(search = SearchStrategy.CURRENT)
    Offload offload(Hops hops) {
        return hops.offload(Pools.DEFAULT);
    }

    @Bean
    SchedulerMeters offloadSchedulerMeters(Pools pools) {
        return new SchedulerMeters(pools);
    }
}
