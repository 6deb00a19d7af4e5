package dev.offload.autoconfigure;

import dev.offload.offloading.client.ClientProxyPostProcessor;
import dev.offload.offloading.client.ContinuationFilter;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Brings offloaded code back to its scheduler after a call through a reactive client. */
@AutoConfiguration(after = MethodsAutoConfiguration.class)
public final class ClientsAutoConfiguration {
    @Bean
    static ClientProxyPostProcessor offloadClientProxyPostProcessor() {
        return new ClientProxyPostProcessor();
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = WebClientPostProcessor.WEB_CLIENT)
    static class WebClients {
        @Bean
        static WebClientPostProcessor offloadWebClientPostProcessor() {
            return new WebClientPostProcessor(ContinuationFilter::addTo);
        }
    }
}
