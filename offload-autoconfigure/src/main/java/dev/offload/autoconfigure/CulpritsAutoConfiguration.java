package dev.offload.autoconfigure;

import dev.offload.detection.findings.Culprits;
import java.util.List;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfigurationPackages;
import org.springframework.context.annotation.Bean;

/** Tells {@link Culprits} which packages are the application's. */
@AutoConfiguration
public final class CulpritsAutoConfiguration {

    @Bean
    Culprits offloadCulprits(BeanFactory beans) {
        return new Culprits(AutoConfigurationPackages.has(beans) ? AutoConfigurationPackages.get(beans) : List.of());
    }
}
