package dev.offload.autoconfigure;

import dev.offload.detection.watchdog.NettyLoops;
import dev.offload.detection.watchdog.Watchdog;
import io.netty.channel.EventLoopGroup;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanPostProcessor;

/** Shows the watchdog each {@link EventLoopGroup} bean as it is created, so that a lazy one stays lazy. */
final class LoopGroupBeans implements BeanPostProcessor {

    private final ObjectProvider<Watchdog> watchdog;

    LoopGroupBeans(ObjectProvider<Watchdog> watchdog) {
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
