package dev.offload.test;

import java.util.List;
import org.springframework.aot.AotDetector;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.test.context.ContextConfigurationAttributes;
import org.springframework.test.context.ContextCustomizer;
import org.springframework.test.context.ContextCustomizerFactory;
import org.springframework.test.context.MergedContextConfiguration;

/** Adds {@link OffloadTestConfiguration} to every test's context, so that no slice has to be listed by name. */
final class OffloadContextCustomizerFactory implements ContextCustomizerFactory {

    @Override
    public ContextCustomizer createContextCustomizer(Class<?> testClass, List<ContextConfigurationAttributes> config) {
        return new Customizer();
    }

    /** All instances are equal, as a customizer is part of the key under which a context is cached. */
    private record Customizer() implements ContextCustomizer {

        @Override
        public void customizeContext(ConfigurableApplicationContext context, MergedContextConfiguration config) {
            if (!AotDetector.useGeneratedArtifacts()
                    && context.getBeanFactory() instanceof BeanDefinitionRegistry registry) {
                registry.registerBeanDefinition(
                        OffloadTestConfiguration.class.getName(),
                        new RootBeanDefinition(OffloadTestConfiguration.class));
            }
        }
    }
}
