package dev.offload.offloading.webflux;

import dev.offload.offloading.method.BlockingMethod;
import dev.offload.offloading.method.BlockingMethods;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.web.reactive.function.server.RouterFunction;
import org.springframework.web.reactive.function.server.ServerResponse;

/** Offloads all routes of a {@code RouterFunction} whose {@code @Bean} method is annotated. */
public record RouterPostProcessor(ConfigurableListableBeanFactory beans, BlockingMethods methods, HandlerCalls calls)
        implements BeanPostProcessor {
    @Override
    public Object postProcessAfterInitialization(Object bean, String beanName) {
        if (bean instanceof RouterFunction<?> routes) {
            BlockingMethod method = factoryMethod(beanName);
            if (method != null && method.entryPoint() instanceof RouterEntryPoint) {
                return offloaded(routes, method);
            }
        }
        return bean;
    }

    private <T extends ServerResponse> RouterFunction<T> offloaded(RouterFunction<T> routes, BlockingMethod method) {
        return routes.filter((request, handler) -> calls.route(method, call -> {
            calls.entered(call, request.attributes());
            return handler.handle(new OffloadedRequest(request, call, calls));
        }));
    }

    private @Nullable BlockingMethod factoryMethod(String beanName) {
        if (!beans.containsBeanDefinition(beanName)
                || !(beans.getMergedBeanDefinition(beanName) instanceof RootBeanDefinition definition)) {
            return null;
        }
        Method factory = definition.getResolvedFactoryMethod();
        if (factory == null) {
            return null;
        }
        String configuration = definition.getFactoryBeanName();
        Class<?> type = configuration == null ? null : beans.getType(configuration);
        return methods.find(factory, type == null ? factory.getDeclaringClass() : type);
    }
}
