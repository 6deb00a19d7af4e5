package dev.offload.autoconfigure;

import dev.offload.detection.watchdog.Watchdog;
import io.lettuce.core.AbstractRedisClient;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.context.SmartLifecycle;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/**
 * Listens for the connections of each of Spring Data's Lettuce factories. A factory makes a new client whenever it
 * starts: when its bean is created, and again after the context was stopped.
 */
final class LettuceFactoryLoopsPostProcessor implements BeanPostProcessor, SmartLifecycle {

    static final String FACTORY = "org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory";

    /** Directly after the factories, whose phase is 0. */
    private static final int PHASE = 1;

    private final ObjectProvider<Watchdog> watchdog;
    private final Set<LettuceConnectionFactory> factories =
            Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));
    private volatile boolean running;

    LettuceFactoryLoopsPostProcessor(ObjectProvider<Watchdog> watchdog) {
        this.watchdog = watchdog;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String beanName) {
        if (bean instanceof LettuceConnectionFactory factory) {
            factories.add(factory);
            observe(factory);
        }
        return bean;
    }

    private void observe(LettuceConnectionFactory factory) {
        AbstractRedisClient client = factory.isRunning() ? factory.getNativeClient() : null;
        if (client == null) {
            return;
        }
        LettuceLoopsListener listener = new LettuceLoopsListener(client, watchdog.getObject());
        if (factory.getEagerInitialization() && factory.getShareNativeConnection()) {
            listener.connected(factory.getSocketConfiguration() != null);
        } else {
            client.addListener(listener);
        }
    }

    @Override
    public void start() {
        running = true;
        List.copyOf(factories).forEach(this::observe);
    }

    @Override
    public void stop() {
        running = false;
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    @Override
    public int getPhase() {
        return PHASE;
    }
}
