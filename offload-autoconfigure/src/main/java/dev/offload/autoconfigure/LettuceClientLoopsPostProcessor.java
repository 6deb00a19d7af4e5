package dev.offload.autoconfigure;

import dev.offload.detection.watchdog.Watchdog;
import io.lettuce.core.AbstractRedisClient;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanPostProcessor;

/** Listens for the connections of each Lettuce client that is a bean. */
final class LettuceClientLoopsPostProcessor implements BeanPostProcessor {

    static final String CLIENT = "io.lettuce.core.AbstractRedisClient";

    private final ObjectProvider<Watchdog> watchdog;

    LettuceClientLoopsPostProcessor(ObjectProvider<Watchdog> watchdog) {
        this.watchdog = watchdog;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String beanName) {
        if (bean instanceof AbstractRedisClient client) {
            client.addListener(new LettuceLoopsListener(client, watchdog.getObject()));
        }
        return bean;
    }
}
