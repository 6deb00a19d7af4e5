package dev.offload.offloading.webflux;

import dev.offload.OffloadRejectedException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.ReactiveAdapterRegistry;
import org.springframework.http.MediaType;
import org.springframework.web.method.ControllerAdviceBean;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.method.annotation.ExceptionHandlerMappingInfo;
import org.springframework.web.method.annotation.ExceptionHandlerMethodResolver;
import org.springframework.web.reactive.BindingContext;
import org.springframework.web.reactive.HandlerMapping;
import org.springframework.web.reactive.HandlerResult;
import org.springframework.web.reactive.accept.RequestedContentTypeResolver;
import org.springframework.web.reactive.result.method.HandlerMethodArgumentResolver;
import org.springframework.web.reactive.result.method.InvocableHandlerMethod;
import org.springframework.web.reactive.result.method.annotation.ContinuationHandlerMethodArgumentResolver;
import org.springframework.web.reactive.result.method.annotation.CookieValueMethodArgumentResolver;
import org.springframework.web.reactive.result.method.annotation.ExpressionValueMethodArgumentResolver;
import org.springframework.web.reactive.result.method.annotation.MatrixVariableMapMethodArgumentResolver;
import org.springframework.web.reactive.result.method.annotation.MatrixVariableMethodArgumentResolver;
import org.springframework.web.reactive.result.method.annotation.ModelMethodArgumentResolver;
import org.springframework.web.reactive.result.method.annotation.PathVariableMapMethodArgumentResolver;
import org.springframework.web.reactive.result.method.annotation.PathVariableMethodArgumentResolver;
import org.springframework.web.reactive.result.method.annotation.PrincipalMethodArgumentResolver;
import org.springframework.web.reactive.result.method.annotation.RequestAttributeMethodArgumentResolver;
import org.springframework.web.reactive.result.method.annotation.RequestHeaderMapMethodArgumentResolver;
import org.springframework.web.reactive.result.method.annotation.RequestHeaderMethodArgumentResolver;
import org.springframework.web.reactive.result.method.annotation.RequestParamMapMethodArgumentResolver;
import org.springframework.web.reactive.result.method.annotation.RequestParamMethodArgumentResolver;
import org.springframework.web.reactive.result.method.annotation.ServerWebExchangeMethodArgumentResolver;
import org.springframework.web.reactive.result.method.annotation.SessionAttributeMethodArgumentResolver;
import org.springframework.web.reactive.result.method.annotation.WebSessionMethodArgumentResolver;
import org.springframework.web.server.NotAcceptableStatusException;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/**
 * Invokes the {@code @ExceptionHandler} method for a controller's own rejection. Spring's adapter consults a
 * controller's exception handlers only after it has run the model methods, which may block, so this looks them up in
 * the same order: the controller's first, then the advice that applies to it.
 */
final class RejectionHandler {
    private static final Logger log = LoggerFactory.getLogger(RejectionHandler.class);

    private final List<ControllerAdviceBean> advice;
    private final RequestedContentTypeResolver contentTypes;
    private final ReactiveAdapterRegistry adapters;
    private final List<HandlerMethodArgumentResolver> resolvers = new ArrayList<>();

    /** One entry for each controller and advice class. */
    private final Map<Class<?>, ExceptionHandlerMethodResolver> handlers = new ConcurrentHashMap<>();

    RejectionHandler(
            ConfigurableApplicationContext context,
            RequestedContentTypeResolver contentTypes,
            ReactiveAdapterRegistry adapters,
            List<HandlerMethodArgumentResolver> customResolvers) {
        this.advice = ControllerAdviceBean.findAnnotatedBeans(context);
        this.contentTypes = contentTypes;
        this.adapters = adapters;
        ConfigurableListableBeanFactory beans = context.getBeanFactory();
        resolvers.addAll(List.of(
                new RequestParamMethodArgumentResolver(beans, adapters, false),
                new RequestParamMapMethodArgumentResolver(adapters),
                new PathVariableMethodArgumentResolver(beans, adapters),
                new PathVariableMapMethodArgumentResolver(adapters),
                new MatrixVariableMethodArgumentResolver(beans, adapters),
                new MatrixVariableMapMethodArgumentResolver(adapters),
                new RequestHeaderMethodArgumentResolver(beans, adapters),
                new RequestHeaderMapMethodArgumentResolver(adapters),
                new CookieValueMethodArgumentResolver(beans, adapters),
                new ExpressionValueMethodArgumentResolver(beans, adapters),
                new SessionAttributeMethodArgumentResolver(beans, adapters),
                new RequestAttributeMethodArgumentResolver(beans, adapters),
                new ModelMethodArgumentResolver(adapters),
                new ServerWebExchangeMethodArgumentResolver(adapters),
                new PrincipalMethodArgumentResolver(adapters),
                new WebSessionMethodArgumentResolver(adapters),
                new ContinuationHandlerMethodArgumentResolver()));
        resolvers.addAll(customResolvers);
        resolvers.add(new RequestParamMethodArgumentResolver(beans, adapters, true));
    }

    /** Signals the rejection if no method handles it. */
    Mono<HandlerResult> handle(
            ServerWebExchange exchange, HandlerMethod controller, OffloadRejectedException rejection) {
        exchange.getAttributes().remove(HandlerMapping.PRODUCIBLE_MEDIA_TYPES_ATTRIBUTE);
        InvocableHandlerMethod method = find(exchange, controller, rejection);
        if (method == null) {
            return Mono.error(rejection);
        }
        method.setArgumentResolvers(resolvers);
        method.setReactiveAdapterRegistry(adapters);
        return method.invoke(exchange, new BindingContext(), rejection, controller)
                .onErrorMap(error -> {
                    if (error != rejection) {
                        log.warn("{}{} failed to handle a rejection", exchange.getLogPrefix(), method, error);
                    }
                    return rejection;
                });
    }

    private @Nullable InvocableHandlerMethod find(
            ServerWebExchange exchange, HandlerMethod controller, Exception error) {
        Class<?> type = controller.getBeanType();
        List<MediaType> accepted = acceptedTypes(exchange);
        Stream<Supplier<@Nullable InvocableHandlerMethod>> own =
                accepted.stream().map(media -> () -> find(exchange, type, controller::getBean, error, media));
        Stream<Supplier<@Nullable InvocableHandlerMethod>> advised = accepted.stream()
                .flatMap(media -> advice.stream()
                        .filter(bean -> bean.isApplicableToBeanType(type))
                        .map(bean -> () -> find(exchange, bean.getBeanType(), bean::resolveBean, error, media)));
        return Stream.concat(own, advised)
                .map(Supplier::get)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    private @Nullable InvocableHandlerMethod find(
            ServerWebExchange exchange,
            @Nullable Class<?> type,
            Supplier<Object> bean,
            Exception error,
            MediaType media) {
        ExceptionHandlerMappingInfo mapping = type == null
                ? null
                : handlers.computeIfAbsent(type, ExceptionHandlerMethodResolver::new)
                        .resolveExceptionMapping(error, media);
        if (mapping == null) {
            return null;
        }
        if (!mapping.getProducibleTypes().isEmpty()) {
            exchange.getAttributes().put(HandlerMapping.PRODUCIBLE_MEDIA_TYPES_ATTRIBUTE, mapping.getProducibleTypes());
        }
        return new InvocableHandlerMethod(bean.get(), mapping.getHandlerMethod());
    }

    private List<MediaType> acceptedTypes(ServerWebExchange exchange) {
        try {
            return contentTypes.resolveMediaTypes(exchange);
        } catch (NotAcceptableStatusException malformedHeader) {
            return List.of(MediaType.ALL);
        }
    }
}
