package dev.offload.autoconfigure;

import dev.offload.offloading.method.BlockingMethods;
import dev.offload.offloading.method.MethodRule;
import dev.offload.offloading.rsocket.MessageEntryPoint;
import dev.offload.offloading.rsocket.OffloadAcceptorInterceptor;
import dev.offload.offloading.rsocket.StompRule;
import io.rsocket.RSocket;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.boot.rsocket.server.RSocketServerCustomizer;
import org.springframework.context.ApplicationListener;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Role;
import org.springframework.core.annotation.Order;
import org.springframework.messaging.handler.annotation.MessageMapping;
import org.springframework.messaging.rsocket.annotation.support.RSocketMessageHandler;

/** {@code @Blocking} on the message mappings of controllers. */
@AutoConfiguration(after = MethodsAutoConfiguration.class)
@ConditionalOnClass(MessageMapping.class)
public final class RSocketHandlersAutoConfiguration {

    @Bean
    @Order(12)
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static MessageEntryPoint offloadMessageEntryPoint() {
        return new MessageEntryPoint();
    }

    @Bean
    MethodRule offloadStompRule(ListableBeanFactory beans) {
        return new StompRule(beans);
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass({RSocket.class, RSocketServerCustomizer.class})
    static class Responders {

        @Bean
        OffloadAcceptorInterceptor offloadRSocketInterceptor(
                ObjectProvider<RSocketMessageHandler> handlers, BlockingMethods methods) {
            return new OffloadAcceptorInterceptor(handlers, methods);
        }

        @Bean
        RSocketServerCustomizer offloadRSocketServerCustomizer(OffloadAcceptorInterceptor interceptor) {
            return interceptor::addTo;
        }

        @Bean
        ApplicationListener<ApplicationReadyEvent> offloadRSocketServerCheck(OffloadAcceptorInterceptor interceptor) {
            return ready -> interceptor.warnIfUnused();
        }
    }
}
