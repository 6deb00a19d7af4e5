package dev.offload.autoconfigure;

import dev.offload.offloading.method.BlockingMethods;
import dev.offload.offloading.netty.ReactorNettySupport;
import dev.offload.offloading.security.UserWebFilter;
import dev.offload.offloading.web.HandlerCallListener;
import dev.offload.offloading.webflux.ControllerAdapter;
import dev.offload.offloading.webflux.ControllerEntryPoint;
import dev.offload.offloading.webflux.HandlerCalls;
import dev.offload.offloading.webflux.HandlerFunctionEntryPoint;
import dev.offload.offloading.webflux.RejectionUnwrapper;
import dev.offload.offloading.webflux.RequestContextDecorator;
import dev.offload.offloading.webflux.ResultWriter;
import dev.offload.offloading.webflux.RouteAdapter;
import dev.offload.offloading.webflux.RouterEntryPoint;
import dev.offload.offloading.webflux.RouterPostProcessor;
import dev.offload.offloading.webflux.ServerSupport;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Role;
import org.springframework.core.annotation.Order;
import org.springframework.web.reactive.HandlerAdapter;
import org.springframework.web.reactive.HandlerResultHandler;

/** {@code @Blocking} on WebFlux's controllers and routes. */
@AutoConfiguration(after = MethodsAutoConfiguration.class)
@ConditionalOnClass(HandlerAdapter.class)
@ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.REACTIVE)
public final class WebFluxHandlersAutoConfiguration {
    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    @ConditionalOnClass(name = "reactor.netty.Connection")
    static ServerSupport offloadReactorNettySupport() {
        return new ReactorNettySupport();
    }

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static HandlerCalls offloadHandlerCalls(
            ObjectProvider<ServerSupport> server, ObjectProvider<HandlerCallListener> listeners) {
        return new HandlerCalls(
                server.getIfAvailable(() -> new ServerSupport() {}),
                listeners.orderedStream().toList());
    }

    @Bean
    @Order(0)
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static ControllerEntryPoint offloadControllerEntryPoint() {
        return new ControllerEntryPoint();
    }

    @Bean
    @Order(1)
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static RouterEntryPoint offloadRouterEntryPoint() {
        return new RouterEntryPoint();
    }

    @Bean
    @Order(2)
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static HandlerFunctionEntryPoint offloadHandlerFunctionEntryPoint(HandlerCalls calls) {
        return new HandlerFunctionEntryPoint(calls);
    }

    @Bean
    static RouterPostProcessor offloadRouterPostProcessor(
            ConfigurableListableBeanFactory beans, BlockingMethods methods, HandlerCalls calls) {
        return new RouterPostProcessor(beans, methods, calls);
    }

    @Bean(ContextPropagationInitializer.REQUEST_CONTEXT)
    RequestContextDecorator offloadRequestContextDecorator(OffloadProperties properties) {
        return new RequestContextDecorator(properties.context().requestIdHeader());
    }

    @Bean
    @ConditionalOnClass(name = SchedulersAutoConfiguration.SECURITY)
    UserWebFilter offloadUserWebFilter() {
        return new UserWebFilter();
    }

    @Bean
    ResultWriter offloadResultWriter(
            ObjectProvider<HandlerResultHandler> results, ObjectProvider<HandlerAdapter> adapters) {
        return new ResultWriter(results, adapters);
    }

    @Bean
    ControllerAdapter offloadControllerAdapter(
            ConfigurableApplicationContext context, BlockingMethods methods, HandlerCalls calls, ResultWriter writer) {
        return new ControllerAdapter(context, methods, calls, writer);
    }

    @Bean
    RouteAdapter offloadRouteAdapter(HandlerCalls calls, ResultWriter writer) {
        return new RouteAdapter(calls, writer);
    }

    @Bean
    RejectionUnwrapper offloadRejectionUnwrapper() {
        return new RejectionUnwrapper();
    }
}
