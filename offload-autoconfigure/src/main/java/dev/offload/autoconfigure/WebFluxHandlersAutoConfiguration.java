package dev.offload.autoconfigure;

import dev.offload.offloading.method.BlockingMethods;
import dev.offload.offloading.method.WebStack;
import dev.offload.offloading.webflux.AfterSecurity;
import dev.offload.offloading.webflux.ControllerAdapter;
import dev.offload.offloading.webflux.RejectionUnwrapper;
import dev.offload.offloading.webflux.RequestTracking;
import dev.offload.offloading.webflux.Responder;
import dev.offload.offloading.webflux.RouteAdapter;
import dev.offload.offloading.webflux.RouteHops;
import dev.offload.offloading.webflux.RouterBeans;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Lazy;
import org.springframework.context.annotation.Role;
import org.springframework.web.reactive.HandlerAdapter;
import org.springframework.web.reactive.HandlerResultHandler;

/** {@code @Blocking} on WebFlux's controllers and routes. */
@AutoConfiguration(after = MethodsAutoConfiguration.class)
@ConditionalOnClass(HandlerAdapter.class)
@ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.REACTIVE)
public final class WebFluxHandlersAutoConfiguration {

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static WebStack offloadWebStack() {
        return WebStack.WEBFLUX;
    }

    @Bean
    static RouterBeans offloadRouterBeans(ConfigurableListableBeanFactory beans, BlockingMethods methods) {
        return new RouterBeans(beans, methods);
    }

    @Bean
    RequestTracking offloadRequestTracking(OffloadProperties properties) {
        return new RequestTracking(properties.context().requestIdHeader());
    }

    @Bean
    @ConditionalOnClass(name = "org.springframework.security.core.context.SecurityContext")
    AfterSecurity offloadAfterSecurity() {
        return new AfterSecurity();
    }

    @Bean
    Responder offloadResponder(ObjectProvider<HandlerResultHandler> results, ObjectProvider<HandlerAdapter> adapters) {
        return new Responder(results, adapters);
    }

    @Bean
    ControllerAdapter offloadControllerAdapter(
            ApplicationContext context, BlockingMethods methods, Responder responder) {
        return new ControllerAdapter(context, methods, responder);
    }

    @Bean
    RouteAdapter offloadRouteAdapter(Responder responder) {
        return new RouteAdapter(responder);
    }

    @Bean
    @Lazy(false)
    RouteHops offloadRouteHops() {
        return new RouteHops();
    }

    @Bean
    RejectionUnwrapper offloadRejectionUnwrapper() {
        return new RejectionUnwrapper();
    }
}
