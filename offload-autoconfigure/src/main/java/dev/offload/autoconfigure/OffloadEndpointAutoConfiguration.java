package dev.offload.autoconfigure;

import dev.offload.blockhound.BlockingCallDetector;
import dev.offload.method.BlockingMethods;
import dev.offload.metrics.OffloadEndpoint;
import dev.offload.scheduler.Pools;
import dev.offload.stack.Culprits;
import dev.offload.watchdog.Watchdog;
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
