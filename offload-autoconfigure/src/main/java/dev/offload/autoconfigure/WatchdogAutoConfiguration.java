package dev.offload.autoconfigure;

import dev.offload.detection.findings.Allowances;
import dev.offload.detection.findings.Culprits;
import dev.offload.detection.watchdog.Watchdog;
import dev.offload.metrics.WatchdogMeters;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;

/** The watchdog, its meters, and the post-processors that find its loops. The bean exists even when it is off. */
@AutoConfiguration
@EnableConfigurationProperties(OffloadProperties.class)
public final class WatchdogAutoConfiguration {

    @Bean
    Watchdog offloadWatchdog(OffloadProperties properties, Culprits culprits) {
        OffloadProperties.Watchdog settings = properties.watchdog();
        Allowances allowances = Allowances.parse(properties.blockhound().allow(), culprits);
        return new Watchdog(settings.enabled(), settings.threshold(), culprits, allowances);
    }

    @Bean
    WatchdogMeters offloadWatchdogMeters(Watchdog watchdog) {
        return new WatchdogMeters(watchdog);
    }

    @Bean
    @ConditionalOnClass(name = ServerLoopsPostProcessor.HTTP_SERVER)
    static ServerLoopsPostProcessor offloadServerLoops(ObjectProvider<Watchdog> watchdog) {
        return new ServerLoopsPostProcessor(watchdog);
    }

    @Bean
    @ConditionalOnClass(name = {WebClientPostProcessor.WEB_CLIENT, "reactor.netty.Connection"})
    static WebClientLoopsPostProcessor offloadWebClientLoops(ObjectProvider<Watchdog> watchdog) {
        return new WebClientLoopsPostProcessor(watchdog);
    }

    @Bean
    @ConditionalOnClass(name = "io.netty.channel.EventLoopGroup")
    static EventLoopGroupPostProcessor offloadLoopGroupBeans(ObjectProvider<Watchdog> watchdog) {
        return new EventLoopGroupPostProcessor(watchdog);
    }
}
