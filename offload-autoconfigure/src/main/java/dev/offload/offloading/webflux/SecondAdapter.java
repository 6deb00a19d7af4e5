package dev.offload.offloading.webflux;

import dev.offload.offloading.call.Call;
import dev.offload.offloading.method.IneffectiveAnnotationException;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.springframework.context.ApplicationContext;
import org.springframework.core.ReactiveAdapter;
import org.springframework.core.ReactiveAdapterRegistry;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.reactive.HandlerAdapter;
import org.springframework.web.reactive.result.method.HandlerMethodArgumentResolver;
import org.springframework.web.reactive.result.method.SyncHandlerMethodArgumentResolver;
import org.springframework.web.reactive.result.method.annotation.ArgumentResolverConfigurer;
import org.springframework.web.reactive.result.method.annotation.RequestMappingHandlerAdapter;

/**
 * Builds the adapter that invokes annotated handlers. It is set up like the application's, but has no executor of its
 * own, and whatever it waits for comes back to the call.
 */
final class SecondAdapter {

    private SecondAdapter() {}

    static RequestMappingHandlerAdapter create(ApplicationContext context, Responder responder) {
        RequestMappingHandlerAdapter stock = stock(responder);
        RequestMappingHandlerAdapter adapter = new RequestMappingHandlerAdapter();
        adapter.setApplicationContext(context);
        adapter.setMessageReaders(Homecoming.readers(stock.getMessageReaders()));
        adapter.setWebBindingInitializer(stock.getWebBindingInitializer());
        adapter.setArgumentResolverConfigurer(customResolvers(stock));
        adapter.setReactiveAdapterRegistry(new Adapters(Objects.requireNonNull(stock.getReactiveAdapterRegistry())));
        // Its one use is to choose an exception handler, perhaps after a validation that cleared the locale.
        adapter.setContentTypeResolver(exchange -> {
            Call call = Call.current();
            if (call != null) {
                call.context().restoreLocale();
            }
            return stock.getContentTypeResolver().resolveMediaTypes(exchange);
        });
        try {
            adapter.afterPropertiesSet();
        } catch (Exception e) {
            throw new IllegalStateException("Cannot set up the adapter for @Blocking handlers", e);
        }
        return adapter;
    }

    private static RequestMappingHandlerAdapter stock(Responder responder) {
        HandlerAdapter stock =
                responder.adapterFor(new HandlerMethod("", ClassUtils.getMethod(Object.class, "toString")));
        if (stock.getClass() != RequestMappingHandlerAdapter.class) {
            throw new IneffectiveAnnotationException(List.of("Every @Blocking controller method: "
                    + stock.getClass().getName()
                    + " replaces Spring's RequestMappingHandlerAdapter, and would be bypassed."
                    + "\n    Configure the standard adapter through a WebFluxConfigurer, or use Offload.call."));
        }
        return (RequestMappingHandlerAdapter) stock;
    }

    /**
     * Spring has no public getter for them. Asking the configurers again would miss one that was added to the adapter
     * directly, and its parameter would then be bound from the query string.
     */
    private static ArgumentResolverConfigurer customResolvers(RequestMappingHandlerAdapter stock) {
        Method getter = Objects.requireNonNull(
                ReflectionUtils.findMethod(ArgumentResolverConfigurer.class, "getCustomResolvers"));
        ReflectionUtils.makeAccessible(getter);
        List<?> custom = (List<?>) ReflectionUtils.invokeMethod(getter, stock.getArgumentResolverConfigurer());
        ArgumentResolverConfigurer resolvers = new ArgumentResolverConfigurer();
        for (Object resolver : Objects.requireNonNull(custom)) {
            resolvers.addCustomResolver((HandlerMethodArgumentResolver)
                    (resolver instanceof SyncHandlerMethodArgumentResolver
                            ? resolver
                            : Proxies.of(resolver, Homecoming::ofSubscriber)));
        }
        return resolvers;
    }

    /** Through these, Spring waits for asynchronous model attributes. */
    private static final class Adapters extends ReactiveAdapterRegistry {

        private final ReactiveAdapterRegistry stock;
        private final Map<ReactiveAdapter, ReactiveAdapter> wrapped = new ConcurrentHashMap<>();

        Adapters(ReactiveAdapterRegistry stock) {
            this.stock = stock;
        }

        @Override
        public @Nullable ReactiveAdapter getAdapter(@Nullable Class<?> type, @Nullable Object source) {
            ReactiveAdapter adapter = stock.getAdapter(type, source);
            return adapter == null ? null : wrapped.computeIfAbsent(adapter, Adapters::wrap);
        }

        private static ReactiveAdapter wrap(ReactiveAdapter adapter) {
            return new ReactiveAdapter(
                    adapter.getDescriptor(),
                    value -> (Publisher<?>) Objects.requireNonNull(Homecoming.ofSubscriber(adapter.toPublisher(value))),
                    adapter::fromPublisher);
        }
    }
}
