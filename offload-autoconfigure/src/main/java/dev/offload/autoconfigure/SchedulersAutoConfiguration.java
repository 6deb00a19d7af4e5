package dev.offload.autoconfigure;

import dev.offload.Offload;
import dev.offload.metrics.SchedulerMeters;
import dev.offload.offloading.call.Offloaders;
import dev.offload.offloading.context.AccessorRegistration;
import dev.offload.offloading.context.ContextCapture;
import dev.offload.offloading.context.ContextContributor;
import dev.offload.offloading.scheduler.Pools;
import dev.offload.offloading.security.UserContributor;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.SearchStrategy;
import org.springframework.boot.autoconfigure.context.LifecycleProperties;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.DependsOn;
import org.springframework.context.annotation.Import;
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
        boolean bootsAreVirtual = environment.getProperty("spring.threads.virtual.enabled", Boolean.class, false);
        return new Pools(new SchedulerSettings(properties)
                .resolve(bootsAreVirtual, Runtime.getRuntime().maxMemory()));
    }

    @Bean
    @ConditionalOnClass(
            name = {
                "org.springframework.boot.jdbc.metadata.DataSourcePoolMetadataProvider",
                "org.springframework.jdbc.datasource.DelegatingDataSource"
            })
    ConnectionPools offloadConnectionPools(ListableBeanFactory beans) {
        return new ConnectionPools(beans);
    }

    @Bean
    SmartInitializingSingleton offloadJdbcSchedulerSizer(
            Pools pools, OffloadProperties properties, ObjectProvider<ConnectionPools> connections) {
        return new SchedulerSettings(properties).setsJdbcConcurrency()
                ? () -> {}
                : new JdbcSchedulerSizer(
                        Objects.requireNonNull(pools.find(SchedulerSettings.JDBC)),
                        () -> connections.stream()
                                .flatMap(each -> each.sizes().stream())
                                .toList());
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
