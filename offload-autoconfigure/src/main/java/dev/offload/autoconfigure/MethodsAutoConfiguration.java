package dev.offload.autoconfigure;

import dev.offload.offloading.call.Hops;
import dev.offload.offloading.method.BlockingAudit;
import dev.offload.offloading.method.BlockingMethods;
import dev.offload.offloading.method.BlockingProxies;
import dev.offload.offloading.method.RequestBridge;
import dev.offload.offloading.method.WebStack;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Role;
import org.springframework.util.function.SingletonSupplier;

/** {@code @Blocking} on beans. These exist before any other bean, so they look the others up only when called. */
@AutoConfiguration(after = SchedulersAutoConfiguration.class)
public final class MethodsAutoConfiguration {

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static BlockingMethods offloadBlockingMethods(ObjectProvider<WebStack> web, ObjectProvider<Hops> hops) {
        return new BlockingMethods(web.getIfAvailable(() -> WebStack.NONE), SingletonSupplier.of(hops::getObject));
    }

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static BlockingAudit offloadBlockingAudit(ConfigurableListableBeanFactory beans, BlockingMethods methods) {
        return new BlockingAudit(beans, methods);
    }

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static BlockingProxies offloadBlockingProxies(
            ConfigurableListableBeanFactory beans,
            BlockingMethods methods,
            BlockingAudit audit,
            ObjectProvider<RequestBridge> web) {
        RequestBridge none = (method, arguments, body) -> null;
        return new BlockingProxies(beans, methods, audit, SingletonSupplier.of(() -> web.getIfAvailable(() -> none)));
    }
}
