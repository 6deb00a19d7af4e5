package dev.offload.autoconfigure;

import dev.offload.offloading.method.BlockingMethods;
import dev.offload.offloading.method.WebStack;
import dev.offload.offloading.webflux.ServletSupport;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Role;
import org.springframework.web.servlet.handler.MappedInterceptor;

/** {@code @Blocking} on Spring MVC's handlers. */
@AutoConfiguration(after = MethodsAutoConfiguration.class)
@ConditionalOnClass(MappedInterceptor.class)
@ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
public final class ServletHandlersAutoConfiguration {

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static WebStack offloadWebStack() {
        return WebStack.SERVLET;
    }

    @Bean
    ServletSupport offloadServletSupport(BlockingMethods methods, OffloadProperties properties) {
        return new ServletSupport(methods, properties.context().requestIdHeader());
    }

    @Bean
    MappedInterceptor offloadHandlerInterceptor(ServletSupport support) {
        return new MappedInterceptor(null, support);
    }
}
