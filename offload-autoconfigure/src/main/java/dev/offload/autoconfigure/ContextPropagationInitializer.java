package dev.offload.autoconfigure;

import dev.offload.offloading.context.MulticastHook;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.MapPropertySource;
import reactor.core.publisher.Hooks;

/**
 * Turns Reactor's automatic propagation on before any bean is created, if {@code spring.reactor.context-propagation} is
 * {@code auto}, which is the default in a reactive web application. Boot does so only after the application's beans, which may have assembled publishers by then.
 */
final class ContextPropagationInitializer implements BeanFactoryPostProcessor, AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(ContextPropagationInitializer.class);
    private static final String PROPERTY = "spring.reactor.context-propagation";

    /** A bean that only a reactive web application has. */
    static final String REQUEST_CONTEXT = "offloadRequestContext";

    private final ConfigurableEnvironment environment;
    private final MulticastHook hook = new MulticastHook();

    ContextPropagationInitializer(ConfigurableEnvironment environment) {
        this.environment = environment;
    }

    @Override
    public void postProcessBeanFactory(ConfigurableListableBeanFactory beans) {
        boolean reactiveWeb = beans.containsBeanDefinition(REQUEST_CONTEXT);
        String mode =
                Binder.get(environment).bind(PROPERTY, String.class).orElse("").strip();
        if (mode.isEmpty() && reactiveWeb) {
            mode = "auto";
            environment.getPropertySources().addLast(new MapPropertySource("offloadDefaults", Map.of(PROPERTY, mode)));
        }
        if (mode.equalsIgnoreCase("auto")) {
            Hooks.enableAutomaticContextPropagation();
        } else if (mode.equalsIgnoreCase("limited") && reactiveWeb) {
            log.warn(
                    "With {}=limited, only offloaded code has its request's MDC, user and locale, block() hands on no"
                            + " context, and a sink that offloaded code emits into runs other requests' operators with"
                            + " the emitter's. Remove the property to have Reactor carry the context.",
                    PROPERTY);
        }
    }

    @Override
    public void close() {
        hook.close();
    }
}
