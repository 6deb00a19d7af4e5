package dev.offload.autoconfigure;

import dev.offload.autoconfigure.OffloadProperties.Blockhound;
import dev.offload.autoconfigure.OffloadProperties.Mode;
import dev.offload.detection.blockhound.BlockingCallDetector;
import dev.offload.detection.blockhound.Settings;
import dev.offload.detection.findings.Culprits;
import dev.offload.metrics.BlockHoundMeters;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Lazy;

/** BlockHound. There are no conditions here, as Spring AOT would freeze them: the detector decides when it starts. */
@AutoConfiguration
@EnableConfigurationProperties(OffloadProperties.class)
public final class BlockHoundAutoConfiguration {

    @Bean
    @Lazy(false)
    BlockingCallDetector offloadBlockingCallDetector(
            OffloadProperties properties, ApplicationContext context, Culprits culprits) {
        Blockhound blockhound = properties.blockhound();
        Settings settings = new Settings(
                blockhound.enabled(), blockhound.profiles(), blockhound.mode() == Mode.FAIL, blockhound.allow());
        return new BlockingCallDetector(settings, context, culprits);
    }

    @Bean
    BlockHoundMeters offloadBlockHoundMeters(BlockingCallDetector detector) {
        return new BlockHoundMeters(detector);
    }
}
