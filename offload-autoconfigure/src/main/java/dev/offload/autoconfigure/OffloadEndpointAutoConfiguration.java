package dev.offload.autoconfigure;

import dev.offload.detection.blockhound.BlockingCallDetector;
import dev.offload.detection.findings.Culprits;
import dev.offload.detection.watchdog.Watchdog;
import dev.offload.metrics.OffloadEndpoint;
import dev.offload.offloading.method.BlockingMethods;
import dev.offload.offloading.scheduler.Pools;
import org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;

/** {@code /actuator/offload}, where the application exposes it. */
@AutoConfiguration
@ConditionalOnClass(ConditionalOnAvailableEndpoint.class)
public final class OffloadEndpointAutoConfiguration {

    @Bean
    @ConditionalOnAvailableEndpoint
    OffloadEndpoint offloadEndpoint(
            Pools pools, BlockingMethods methods, Culprits culprits, Watchdog watchdog, BlockingCallDetector detector) {
        return new OffloadEndpoint(pools, methods, culprits, watchdog, detector);
    }
}
