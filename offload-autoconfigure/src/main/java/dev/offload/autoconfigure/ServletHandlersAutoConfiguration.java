package dev.offload.autoconfigure;

import dev.offload.offloading.servlet.ProblemDetailResolver;
import dev.offload.offloading.servlet.RequestInterceptor;
import dev.offload.offloading.servlet.ServletEntryPoint;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Role;
import org.springframework.core.annotation.Order;
import org.springframework.web.servlet.HandlerExceptionResolver;
import org.springframework.web.servlet.handler.MappedInterceptor;
import org.springframework.web.servlet.mvc.method.annotation.ResponseEntityExceptionHandler;

/** {@code @Blocking} on Spring MVC's handlers. */
@AutoConfiguration(
        after = MethodsAutoConfiguration.class,
        afterName = {
            "org.springframework.boot.autoconfigure.web.servlet.WebMvcAutoConfiguration",
            "org.springframework.boot.webmvc.autoconfigure.WebMvcAutoConfiguration"
        })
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

    @Bean
    @ConditionalOnBean(value = ResponseEntityExceptionHandler.class, name = "handlerExceptionResolver")
    ProblemDetailResolver offloadProblemDetailResolver(
            ApplicationContext context, @Qualifier("handlerExceptionResolver") HandlerExceptionResolver standard) {
        return new ProblemDetailResolver(context, standard);
    }
}
