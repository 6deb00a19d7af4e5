package dev.offload.autoconfigure;

import dev.offload.detection.watchdog.NettyLoops;
import dev.offload.detection.watchdog.Watchdog;
import io.netty.channel.EventLoopGroup;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanPostProcessor;

/** Registers each {@link EventLoopGroup} bean with the watchdog when it is created, so a lazy one stays lazy. */
final class EventLoopGroupPostProcessor implements BeanPostProcessor {

    private final ObjectProvider<Watchdog> watchdog;

    EventLoopGroupPostProcessor(ObjectProvider<Watchdog> watchdog) {
        this.watchdog = watchdog;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String beanName) {
        if (bean instanceof EventLoopGroup group) {
            watchdog.getObject().watch(new NettyLoops(group));
        }
        return bean;
    }
}
