package dev.offload.autoconfigure;

import dev.offload.detection.watchdog.Watchdog;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.actuate.autoconfigure.web.ManagementContextConfiguration;
import org.springframework.boot.actuate.autoconfigure.web.ManagementContextType;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;

/** A separate management port has a context of its own, which inherits no post-processor. */
@ManagementContextConfiguration(value = ManagementContextType.CHILD, proxyBeanMethods = false)
@ConditionalOnClass(name = ServerLoopsPostProcessor.HTTP_SERVER)
@ConditionalOnBean(Watchdog.class)
final class ManagementLoopsConfiguration {

    @Bean
    static ServerLoopsPostProcessor offloadManagementLoops(ObjectProvider<Watchdog> watchdog) {
        return new ServerLoopsPostProcessor(watchdog);
    }
}
