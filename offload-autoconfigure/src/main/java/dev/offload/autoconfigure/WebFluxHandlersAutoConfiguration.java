package dev.offload.autoconfigure;

import dev.offload.offloading.gateway.GatewayFilterEntryPoint;
import dev.offload.offloading.method.BlockingMethods;
import dev.offload.offloading.method.EntryPoint;
import dev.offload.offloading.netty.ReactorNettySupport;
import dev.offload.offloading.security.UserWebFilter;
import dev.offload.offloading.web.HandlerCallListener;
import dev.offload.offloading.webflux.ControllerAdapter;
import dev.offload.offloading.webflux.ControllerEntryPoint;
import dev.offload.offloading.webflux.DispatchFilter;
import dev.offload.offloading.webflux.HandlerCalls;
import dev.offload.offloading.webflux.HandlerFunctionEntryPoint;
import dev.offload.offloading.webflux.OffloadedResourceWriter;
import dev.offload.offloading.webflux.ProblemDetailAdvice;
import dev.offload.offloading.webflux.RejectionWebExceptionHandler;
import dev.offload.offloading.webflux.RequestContextDecorator;
import dev.offload.offloading.webflux.ResultWriter;
import dev.offload.offloading.webflux.RouteAdapter;
import dev.offload.offloading.webflux.RouterEntryPoint;
import dev.offload.offloading.webflux.ServerSupport;
import dev.offload.offloading.webflux.WebFilterEntryPoint;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Role;
import org.springframework.core.annotation.Order;
import org.springframework.http.codec.ServerCodecConfigurer;
import org.springframework.web.reactive.HandlerAdapter;
import org.springframework.web.reactive.HandlerResultHandler;
import org.springframework.web.reactive.config.WebFluxConfigurer;
import org.springframework.web.reactive.result.method.annotation.ResponseEntityExceptionHandler;

/** {@code @Blocking} on WebFlux's controllers, routes and filters. */
@AutoConfiguration(
        after = MethodsAutoConfiguration.class,
        afterName = {
            "org.springframework.boot.autoconfigure.web.reactive.WebFluxAutoConfiguration",
            "org.springframework.boot.webflux.autoconfigure.WebFluxAutoConfiguration"
        })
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
    static RouterEntryPoint offloadRouterEntryPoint(HandlerCalls calls) {
        return new RouterEntryPoint(calls);
    }

    @Bean
    @Order(2)
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static HandlerFunctionEntryPoint offloadHandlerFunctionEntryPoint(HandlerCalls calls) {
        return new HandlerFunctionEntryPoint(calls);
    }

    @Bean
    @Order(3)
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static WebFilterEntryPoint offloadWebFilterEntryPoint(HandlerCalls calls) {
        return new WebFilterEntryPoint(calls);
    }

    @Bean
    @Order(4)
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    @ConditionalOnClass(name = "org.springframework.cloud.gateway.filter.GlobalFilter")
    static EntryPoint offloadGatewayFilterEntryPoint(HandlerCalls calls) {
        return new GatewayFilterEntryPoint(calls);
    }

    @Bean
    DispatchFilter offloadDispatchFilter(HandlerCalls calls) {
        return new DispatchFilter(calls);
    }

    @Bean
    WebFluxConfigurer offloadResourceWriter() {
        return new WebFluxConfigurer() {
            @Override
            public void configureHttpMessageCodecs(ServerCodecConfigurer codecs) {
                codecs.customCodecs().register(new OffloadedResourceWriter());
            }
        };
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
    @ConditionalOnBean(ResponseEntityExceptionHandler.class)
    ProblemDetailAdvice offloadProblemDetailAdvice(ControllerAdapter controllers, ResultWriter writer) {
        return new ProblemDetailAdvice(controllers, writer);
    }

    @Bean
    RejectionWebExceptionHandler offloadRejectionWebExceptionHandler(
            ObjectProvider<ProblemDetailAdvice> problemDetails) {
        return new RejectionWebExceptionHandler(problemDetails.getIfAvailable());
    }
}
