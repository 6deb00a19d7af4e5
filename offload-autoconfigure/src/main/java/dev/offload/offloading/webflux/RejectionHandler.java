package dev.offload.offloading.webflux;

import dev.offload.offloading.web.ExceptionHandlers;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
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
 * Invokes the {@code @ExceptionHandler} method for a rejection. Spring's adapter consults a
 * controller's exception handlers only after it has run the model methods, which may block.
 */
final class RejectionHandler {
    private static final Logger log = LoggerFactory.getLogger(RejectionHandler.class);

    private final ExceptionHandlers handlers;
    private final boolean problemDetails;
    private final RequestedContentTypeResolver contentTypes;
    private final ReactiveAdapterRegistry adapters;
    private final List<HandlerMethodArgumentResolver> resolvers = new ArrayList<>();

    RejectionHandler(
            ConfigurableApplicationContext context,
            RequestedContentTypeResolver contentTypes,
            ReactiveAdapterRegistry adapters,
            List<HandlerMethodArgumentResolver> customResolvers) {
        List<ControllerAdviceBean> advice = new ArrayList<>(ControllerAdviceBean.findAnnotatedBeans(context));
        this.problemDetails = advice.removeIf(bean -> bean.getBeanType() == ProblemDetailAdvice.class);
        this.handlers = new ExceptionHandlers(advice);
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

    /** {@code error} is a rejection, or was caused by one. It is signalled if no method handles it. */
    Mono<HandlerResult> handle(ServerWebExchange exchange, @Nullable HandlerMethod controller, Throwable error) {
        List<MediaType> accepted = acceptedTypes(exchange);
        Throwable reported = problemDetails
                ? Objects.requireNonNullElse(handlers.asProblem(controller, error, accepted), error)
                : error;
        ExceptionHandlers.Match match = handlers.find(controller, reported, accepted);
        if (match == null) {
            return Mono.error(error);
        }
        Set<MediaType> producible = match.mapping().getProducibleTypes();
        exchange.getAttributes()
                .compute(
                        HandlerMapping.PRODUCIBLE_MEDIA_TYPES_ATTRIBUTE,
                        (key, old) -> producible.isEmpty() ? null : producible);
        InvocableHandlerMethod method =
                new InvocableHandlerMethod(match.bean().get(), match.mapping().getHandlerMethod());
        method.setArgumentResolvers(resolvers);
        method.setReactiveAdapterRegistry(adapters);
        Object[] provided = Stream.concat(
                        Stream.iterate(reported, Objects::nonNull, Throwable::getCause), Stream.ofNullable(controller))
                .toArray();
        return method.invoke(exchange, new BindingContext(), provided).onErrorMap(failure -> {
            if (failure != error && failure != reported) {
                log.warn("{}{} failed to handle a rejection", exchange.getLogPrefix(), method, failure);
            }
            return error;
        });
    }

    private List<MediaType> acceptedTypes(ServerWebExchange exchange) {
        try {
            return contentTypes.resolveMediaTypes(exchange);
        } catch (NotAcceptableStatusException malformedHeader) {
            return List.of(MediaType.ALL);
        }
    }
}
