package dev.offload.test;

import dev.offload.autoconfigure.BlockHoundAutoConfiguration;
import dev.offload.autoconfigure.ClientsAutoConfiguration;
import dev.offload.autoconfigure.CulpritsAutoConfiguration;
import dev.offload.autoconfigure.MethodsAutoConfiguration;
import dev.offload.autoconfigure.SchedulersAutoConfiguration;
import dev.offload.detection.blockhound.BlockingCallDetector;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;

/** The gate, and the auto-configurations that it needs, which a slice would leave out. */
@Configuration(proxyBeanMethods = false)
@ImportAutoConfiguration({CulpritsAutoConfiguration.class, BlockHoundAutoConfiguration.class})
final class OffloadTestConfiguration {

    /** Lazy, so that the context's start-up is not recorded. */
    @Bean
    @Lazy
    Gate offloadTestGate(BlockingCallDetector detector) {
        return new Gate(detector);
    }

    /** The {@code Offload} bean and {@code @Blocking} on beans. A slice is a test that turns auto-configuration off. */
    @Configuration(proxyBeanMethods = false)
    @ConditionalOnBooleanProperty(name = EnableAutoConfiguration.ENABLED_OVERRIDE_PROPERTY, havingValue = false)
    @ImportAutoConfiguration({
        SchedulersAutoConfiguration.class,
        MethodsAutoConfiguration.class,
        ClientsAutoConfiguration.class
    })
    static final class SliceConfiguration {}
}
