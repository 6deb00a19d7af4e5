package dev.offload.autoconfigure;

import dev.offload.offloading.servlet.RequestInterceptor;
import dev.offload.offloading.servlet.ServletEntryPoint;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Role;
import org.springframework.core.annotation.Order;
import org.springframework.web.servlet.handler.MappedInterceptor;

/** {@code @Blocking} on Spring MVC's handlers. */
@AutoConfiguration(after = MethodsAutoConfiguration.class)
@ConditionalOnClass(MappedInterceptor.class)
@ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
public final class ServletHandlersAutoConfiguration {
    @Bean
    @Order(0)
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static ServletEntryPoint offloadServletEntryPoint() {
        return new ServletEntryPoint();
    }

    @Bean
    RequestInterceptor offloadRequestInterceptor(OffloadProperties properties) {
        return new RequestInterceptor(properties.context().requestIdHeader());
    }

    @Bean
    MappedInterceptor offloadHandlerInterceptor(RequestInterceptor interceptor) {
        return new MappedInterceptor(null, interceptor);
    }
}
