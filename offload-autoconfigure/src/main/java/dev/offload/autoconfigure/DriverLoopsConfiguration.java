package dev.offload.autoconfigure;

import dev.offload.detection.watchdog.LoopGroup;
import dev.offload.detection.watchdog.SharedLoops;
import dev.offload.detection.watchdog.Watchdog;
import org.springframework.beans.factory.FactoryBean;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;
import reactor.netty.http.HttpResources;
import reactor.netty.tcp.TcpResources;

/** Finds the loops of drivers, and of clients that are not beans. */
@Configuration(proxyBeanMethods = false)
final class DriverLoopsConfiguration {

    /** The loops of {@code WebClient.create()}. */
    @Bean
    @Lazy(false)
    @ConditionalOnClass(name = "reactor.netty.http.HttpResources")
    LoopGroup offloadSharedHttpLoops(Watchdog watchdog) {
        return watch(watchdog, new SharedLoops("reactor-http", HttpResources::get));
    }

    /** The loops of R2DBC's network drivers, and of RSocket. */
    @Bean
    @Lazy(false)
    @ConditionalOnClass(name = "reactor.netty.tcp.TcpResources")
    LoopGroup offloadSharedTcpLoops(Watchdog watchdog) {
        return watch(watchdog, new SharedLoops("reactor-tcp", TcpResources::get));
    }

    @Bean
    @ConditionalOnClass(name = LettuceClientLoopsPostProcessor.CLIENT)
    static LettuceClientLoopsPostProcessor offloadLettuceClientLoops(ObjectProvider<Watchdog> watchdog) {
        return new LettuceClientLoopsPostProcessor(watchdog);
    }

    @Bean
    @ConditionalOnClass(name = {LettuceClientLoopsPostProcessor.CLIENT, LettuceFactoryLoopsPostProcessor.FACTORY})
    static LettuceFactoryLoopsPostProcessor offloadLettuceFactoryLoops(ObjectProvider<Watchdog> watchdog) {
        return new LettuceFactoryLoopsPostProcessor(watchdog);
    }

    private static LoopGroup watch(Watchdog watchdog, LoopGroup group) {
        watchdog.watch(group);
        return group;
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = {"com.mongodb.connection.NettyTransportSettings", "io.netty.channel.EventLoopGroup"})
    static class Mongo {

        @Bean
        @ConditionalOnClass(name = MongoLoopsCustomizer.BOOT_3_TYPE)
        static FactoryBean<?> offloadBoot3MongoLoops(ObjectProvider<Watchdog> watchdog) {
            return MongoLoopsCustomizer.of(MongoLoopsCustomizer.BOOT_3_TYPE, watchdog);
        }

        @Bean
        @ConditionalOnClass(name = MongoLoopsCustomizer.BOOT_4_TYPE)
        static FactoryBean<?> offloadMongoLoops(ObjectProvider<Watchdog> watchdog) {
            return MongoLoopsCustomizer.of(MongoLoopsCustomizer.BOOT_4_TYPE, watchdog);
        }
    }
}
