package dev.offload.autoconfigure;

import org.springframework.context.annotation.Import;

import dev.offload.Offload;
import dev.offload.autoconfigure.OffloadProperties.Threads;
import dev.offload.metrics.SchedulerMeters;
import dev.offload.offloading.call.Offloaders;
import dev.offload.offloading.context.AccessorRegistration;
import dev.offload.offloading.context.ContextCapture;
import dev.offload.offloading.context.ContextContributor;
import dev.offload.offloading.scheduler.PoolSettings;
import dev.offload.offloading.scheduler.Pools;
import dev.offload.offloading.security.UserContributor;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.SearchStrategy;
import org.springframework.boot.autoconfigure.context.LifecycleProperties;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.DependsOn;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.Environment;

/** The schedulers, the context that their calls carry, and the {@link Offload} bean. */
@AutoConfiguration
@EnableConfigurationProperties(OffloadProperties.class)
@Import(OffloadPropertiesValidator.class)
public final class SchedulersAutoConfiguration {
    static final String SECURITY = "org.springframework.security.core.context.SecurityContext";

    @Bean
    static ContextPropagationInitializer offloadContextPropagation(ConfigurableEnvironment environment) {
        return new ContextPropagationInitializer(environment);
    }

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
                Integer.MAX_VALUE,
                scheduler.maxQueueWait(),
                false,
                Duration.ofSeconds(60),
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
    @ConditionalOnClass(name = SECURITY)
    ContextContributor offloadUserContributor() {
        return new UserContributor();
    }

    @Bean
    @Lazy(false)
    AccessorRegistration offloadAccessors(
            OffloadProperties properties, ObjectProvider<ContextContributor> contributors) {
        return new AccessorRegistration(
                properties.context().mdcKeys(),
                contributors.stream().flatMap(each -> each.accessors().stream()).toList());
    }

    @Bean
    @DependsOn("offloadAccessors")
    Offloaders offloadOffloaders(
            Pools pools, OffloadProperties properties, ObjectProvider<ContextContributor> contributors) {
        List<String> mdcKeys = properties.context().mdcKeys();
        return new Offloaders(
                pools, new ContextCapture(mdcKeys, contributors.stream().toList()));
    }

    @Bean
    @ConditionalOnMissingBean(search = SearchStrategy.CURRENT)
    Offload offload(Offloaders offloaders) {
        return offloaders.offload(Pools.DEFAULT);
    }

    @Bean
    SchedulerMeters offloadSchedulerMeters(Pools pools) {
        return new SchedulerMeters(pools);
    }
}
