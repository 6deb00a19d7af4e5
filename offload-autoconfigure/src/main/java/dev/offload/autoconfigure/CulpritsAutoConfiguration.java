package dev.offload.autoconfigure;

import dev.offload.detection.findings.Culprits;
import dev.offload.detection.handlers.HandlerScanner;
import dev.offload.offloading.context.ServedRequests;
import dev.offload.offloading.method.BlockingMethods;
import dev.offload.offloading.webflux.RequestHandlers;
import java.util.List;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfigurationPackages;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;

/**
 * Tells {@link Culprits} which packages are the application's and, once its beans exist, which methods are its handlers.
 * That follows the audit of the annotations, which explains a wrong scheduler name better.
 */
@AutoConfiguration(after = MethodsAutoConfiguration.class)
public final class CulpritsAutoConfiguration {

    @Bean
    Culprits offloadCulprits(BeanFactory beans) {
        return new Culprits(AutoConfigurationPackages.has(beans) ? AutoConfigurationPackages.get(beans) : List.of());
    }

    @Bean
    SmartInitializingSingleton offloadHandlerIndexer(
            Culprits culprits, ConfigurableListableBeanFactory beans, ObjectProvider<BlockingMethods> methods) {
        return () -> culprits.setHandlers(new HandlerScanner(culprits, methods.getIfAvailable()).scan(beans));
    }

    @Bean
    @ConditionalOnClass(name = "org.springframework.web.reactive.HandlerMapping")
    SmartInitializingSingleton offloadRequestTracking(Culprits culprits, ConfigurableListableBeanFactory beans) {
        return () -> {
            RequestHandlers handlers = new RequestHandlers(beans);
            culprits.setRequestHandlers(thread -> handlers.of(ServedRequests.on(thread)));
        };
    }
}
