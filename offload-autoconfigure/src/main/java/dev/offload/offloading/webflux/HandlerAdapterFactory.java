package dev.offload.offloading.webflux;

import dev.offload.offloading.call.Call;
import dev.offload.offloading.method.IneffectiveAnnotationException;
import dev.offload.offloading.method.Problem;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.MethodParameter;
import org.springframework.core.ReactiveAdapter;
import org.springframework.core.ReactiveAdapterRegistry;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.reactive.BindingContext;
import org.springframework.web.reactive.HandlerAdapter;
import org.springframework.web.reactive.result.method.HandlerMethodArgumentResolver;
import org.springframework.web.reactive.result.method.SyncHandlerMethodArgumentResolver;
import org.springframework.web.reactive.result.method.annotation.ArgumentResolverConfigurer;
import org.springframework.web.reactive.result.method.annotation.RequestMappingHandlerAdapter;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/**
 * Builds the {@code RequestMappingHandlerAdapter} that invokes annotated handlers. It is set up like the application's,
 * but has no executor of its own, and whatever it waits for is delivered on the call's scheduler.
 */
final class HandlerAdapterFactory {
    private final ConfigurableApplicationContext context;
    private final RequestMappingHandlerAdapter standard;
    private final ReactiveAdapterRegistry adapters;

    HandlerAdapterFactory(ConfigurableApplicationContext context, ResultWriter resultWriter) {
        HandlerAdapter found =
                resultWriter.adapterFor(new HandlerMethod("", ClassUtils.getMethod(Object.class, "toString")));
        requireStandard(found instanceof RequestMappingHandlerAdapter, found);
        this.context = context;
        this.standard = (RequestMappingHandlerAdapter) found;
        this.adapters = Objects.requireNonNull(standard.getReactiveAdapterRegistry());
    }

    RequestMappingHandlerAdapter createAdapter() {
        requireStandard(standard.getClass() == RequestMappingHandlerAdapter.class, standard);
        ArgumentResolverConfigurer resolvers = new ArgumentResolverConfigurer();
        customResolvers()
                .forEach(resolver -> resolvers.addCustomResolver(
                        resolver instanceof SyncHandlerMethodArgumentResolver ? resolver : new Resolver(resolver)));
        RequestMappingHandlerAdapter adapter = new RequestMappingHandlerAdapter();
        adapter.setApplicationContext(context);
        adapter.setMessageReaders(OffloadedPartReader.decorate(standard.getMessageReaders()));
        adapter.setWebBindingInitializer(standard.getWebBindingInitializer());
        adapter.setArgumentResolverConfigurer(resolvers);
        adapter.setReactiveAdapterRegistry(new Adapters(adapters));
        // Its one use is to choose an exception handler, perhaps after a validation that cleared the locale.
        adapter.setContentTypeResolver(exchange -> {
            Call call = Call.current();
            if (call != null) {
                call.restoreLocale();
            }
            return standard.getContentTypeResolver().resolveMediaTypes(exchange);
        });
        try {
            adapter.afterPropertiesSet();
        } catch (Exception e) {
            throw new IllegalStateException("Cannot set up the adapter for @Blocking handlers", e);
        }
        return adapter;
    }

    private static void requireStandard(boolean isStandard, HandlerAdapter found) {
        if (!isStandard) {
            Problem problem = new Problem(
                    "Every @Blocking controller method",
                    found.getClass().getName()
                            + " replaces Spring's RequestMappingHandlerAdapter, and would be bypassed.",
                    "Configure the standard adapter through a WebFluxConfigurer, or use Offload.call.");
            throw new IneffectiveAnnotationException(List.of(problem.toString()));
        }
    }

    RejectionHandler createRejectionHandler() {
        return new RejectionHandler(context, standard.getContentTypeResolver(), adapters, customResolvers());
    }

    /**
     * Spring has no public getter for them. Asking the configurers again would miss one that was added to the adapter
     * directly, and its parameter would then be bound from the query string.
     */
    @SuppressWarnings("unchecked")
    private List<HandlerMethodArgumentResolver> customResolvers() {
        Method getter = Objects.requireNonNull(
                ReflectionUtils.findMethod(ArgumentResolverConfigurer.class, "getCustomResolvers"));
        ReflectionUtils.makeAccessible(getter);
        return (List<HandlerMethodArgumentResolver>)
                Objects.requireNonNull(ReflectionUtils.invokeMethod(getter, standard.getArgumentResolverConfigurer()));
    }

    private record Resolver(HandlerMethodArgumentResolver delegate) implements HandlerMethodArgumentResolver {
        @Override
        public boolean supportsParameter(MethodParameter parameter) {
            return delegate.supportsParameter(parameter);
        }

        @Override
        public Mono<Object> resolveArgument(
                MethodParameter parameter, BindingContext binding, ServerWebExchange exchange) {
            return Call.publishInSubscribersCall(delegate.resolveArgument(parameter, binding, exchange));
        }
    }

    /** Spring waits for asynchronous model attributes through these. Each has one value at most. */
    private static final class Adapters extends ReactiveAdapterRegistry {
        private final ReactiveAdapterRegistry delegate;
        private final Map<ReactiveAdapter, ReactiveAdapter> decorated = new ConcurrentHashMap<>();

        Adapters(ReactiveAdapterRegistry delegate) {
            this.delegate = delegate;
        }

        @Override
        public @Nullable ReactiveAdapter getAdapter(@Nullable Class<?> type, @Nullable Object source) {
            ReactiveAdapter adapter = delegate.getAdapter(type, source);
            return adapter == null || adapter.isMultiValue()
                    ? adapter
                    : decorated.computeIfAbsent(adapter, Adapters::decorate);
        }

        private static ReactiveAdapter decorate(ReactiveAdapter adapter) {
            return new ReactiveAdapter(
                    adapter.getDescriptor(),
                    value -> Call.publishInSubscribersCall(Mono.from(adapter.toPublisher(value))),
                    adapter::fromPublisher);
        }
    }
}
