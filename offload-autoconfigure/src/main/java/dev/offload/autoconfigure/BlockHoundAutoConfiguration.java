package dev.offload.autoconfigure;

import dev.offload.autoconfigure.OffloadProperties.Blockhound;
import dev.offload.autoconfigure.OffloadProperties.Mode;
import dev.offload.detection.blockhound.BlockHoundSettings;
import dev.offload.detection.blockhound.BlockingCallDetector;
import dev.offload.detection.findings.Culprits;
import dev.offload.metrics.BlockHoundMeters;
import org.springframework.beans.factory.BeanFactoryInitializer;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;

/**
 * BlockHound and Flight Recorder. There are no conditions here, as Spring AOT would freeze them: the detector decides
 * when it starts.
 */
@AutoConfiguration
@EnableConfigurationProperties(OffloadProperties.class)
public final class BlockHoundAutoConfiguration {

    @Bean
    BlockingCallDetector offloadBlockingCallDetector(
            OffloadProperties properties, ApplicationContext context, Culprits culprits) {
        Blockhound blockhound = properties.blockhound();
        BlockHoundSettings settings = new BlockHoundSettings(
                blockhound.enabled(), blockhound.profiles(), blockhound.mode() == Mode.FAIL, blockhound.allow());
        return new BlockingCallDetector(settings, context, culprits);
    }

    /**
     * Installs BlockHound before the application's beans can start threads, as it never watches a thread that is active
     * during the installation. This also applies under lazy initialisation.
     */
    @Bean
    BeanFactoryInitializer<ListableBeanFactory> offloadBlockHoundInitializer() {
        return beans -> beans.getBean(BlockingCallDetector.class);
    }

    @Bean
    BlockHoundMeters offloadBlockHoundMeters(BlockingCallDetector detector) {
        return new BlockHoundMeters(detector.findings());
    }
}
