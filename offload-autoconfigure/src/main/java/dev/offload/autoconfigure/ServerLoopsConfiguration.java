package dev.offload.autoconfigure;

import dev.offload.watchdog.Watchdog;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** The context of a separate management port imports this too, as it does not inherit post-processors. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnClass(name = "reactor.netty.http.server.HttpServer")
final class ServerLoopsConfiguration {

    @Bean
    static ServerLoops offloadServerLoops(ObjectProvider<Watchdog> watchdog) {
        return new ServerLoops(watchdog);
    }
}
