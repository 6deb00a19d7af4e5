package dev.offload.autoconfigure;

import dev.offload.detection.findings.Culprits;
import dev.offload.detection.reactor.BlockErrorDetector;
import dev.offload.detection.watchdog.Watchdog;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;

/** The warning for a {@code block()} that Reactor refuses. It is on when the watchdog is. */
@Configuration(proxyBeanMethods = false)
final class BlockErrorConfiguration {

    @Bean
    @Lazy(false)
    BlockErrorDetector offloadBlockErrorDetector(Watchdog watchdog, Culprits culprits) {
        BlockErrorDetector detector = new BlockErrorDetector(culprits);
        if (watchdog.isEnabled()) {
            detector.install();
        }
        return detector;
    }
}
