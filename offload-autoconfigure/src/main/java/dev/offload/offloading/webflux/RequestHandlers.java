package dev.offload.offloading.webflux;

import dev.offload.offloading.context.RequestInfo;
import dev.offload.offloading.method.BlockingMethod;
import java.lang.reflect.Method;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.core.io.Resource;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.reactive.HandlerMapping;
import org.springframework.web.reactive.function.server.HandlerFunction;
import org.springframework.web.reactive.function.server.RequestPredicate;
import org.springframework.web.reactive.function.server.RouterFunction;
import org.springframework.web.reactive.function.server.RouterFunctions;
import org.springframework.web.reactive.function.server.ServerRequest;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** Gives the full name of the handler that WebFlux has mapped a request to. A route is named after its {@code @Bean} method. */
public final class RequestHandlers {

    /** One entry for each route that the application declares. */
    private final IdentityHashMap<Object, String> routes = new IdentityHashMap<>();

    public RequestHandlers(ConfigurableListableBeanFactory beans) {
        for (String name : beans.getBeanNamesForType(RouterFunction.class, false, false)) {
            if (beans.getSingleton(name) instanceof RouterFunction<?> router
                    && beans.containsBeanDefinition(name)
                    && beans.getMergedBeanDefinition(name) instanceof RootBeanDefinition definition) {
                Method factory = definition.getResolvedFactoryMethod();
                if (factory != null) {
                    router.accept(new RouteCollector(nameOf(factory.getDeclaringClass(), factory)));
                }
            }
        }
    }

    /** Null before the request is mapped, and for a route whose filter hides it. Any thread may call this. */
    public @Nullable String of(@Nullable RequestInfo info) {
        ServerWebExchange exchange = info instanceof CurrentRequest request ? request.exchange() : null;
        Object handler =
                exchange == null ? null : exchange.getAttribute(HandlerMapping.BEST_MATCHING_HANDLER_ATTRIBUTE);
        return handler instanceof HandlerMethod method
                ? nameOf(method.getBeanType(), method.getMethod())
                : routes.get(handler);
    }

    private static String nameOf(Class<?> type, Method method) {
        return BlockingMethod.classNameOf(type, method) + "#" + method.getName();
    }

    private final class RouteCollector implements RouterFunctions.Visitor {
        private final String name;

        RouteCollector(String name) {
            this.name = name;
        }

        @Override
        public void route(RequestPredicate predicate, HandlerFunction<?> handler) {
            routes.put(handler, name);
        }

        @Override
        public void startNested(RequestPredicate predicate) {}

        @Override
        public void endNested(RequestPredicate predicate) {}

        @Override
        public void resources(Function<ServerRequest, Mono<Resource>> lookup) {}

        @Override
        public void attributes(Map<String, Object> attributes) {}

        @Override
        public void unknown(RouterFunction<?> router) {}
    }
}
