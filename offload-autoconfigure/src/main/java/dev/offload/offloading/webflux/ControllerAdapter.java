package dev.offload.offloading.webflux;

import dev.offload.OffloadRejectedException;
import dev.offload.offloading.method.BlockingMethod;
import dev.offload.offloading.method.BlockingMethods;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.Ordered;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.reactive.HandlerAdapter;
import org.springframework.web.reactive.HandlerResult;
import org.springframework.web.reactive.result.method.annotation.RequestMappingHandlerAdapter;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** Runs an annotated controller method as one call, from the binding of its arguments to its encoded response. */
public final class ControllerAdapter implements HandlerAdapter, Ordered, SmartInitializingSingleton {
    private final BlockingMethods methods;
    private final HandlerCalls calls;
    private final ResultWriter resultWriter;
    private final SingletonSupplier<RequestMappingHandlerAdapter> delegate;
    private final SingletonSupplier<RejectionHandler> rejections;

    public ControllerAdapter(
            ConfigurableApplicationContext context,
            BlockingMethods methods,
            HandlerCalls calls,
            ResultWriter resultWriter) {
        this.methods = methods;
        this.calls = calls;
        this.resultWriter = resultWriter;
        Supplier<HandlerAdapterFactory> factory = () -> new HandlerAdapterFactory(context, resultWriter);
        this.delegate = SingletonSupplier.of(() -> factory.get().createAdapter());
        this.rejections = SingletonSupplier.of(() -> factory.get().createRejectionHandler());
    }

    @Override
    public void afterSingletonsInstantiated() {
        if (methods.all().anyMatch(method -> method.entryPoint() instanceof ControllerEntryPoint)) {
            delegate.obtain();
            rejections.obtain();
        }
    }

    @Override
    public boolean supports(Object handler) {
        return handler instanceof HandlerMethod method && find(method) != null;
    }

    private @Nullable BlockingMethod find(HandlerMethod handler) {
        return methods.findInBean(handler.getMethod(), handler.getBean());
    }

    @Override
    public Mono<HandlerResult> handle(ServerWebExchange exchange, Object handler) {
        HandlerMethod handlerMethod = (HandlerMethod) handler;
        BlockingMethod method = Objects.requireNonNull(find(handlerMethod));
        return Mono.deferContextual(context -> {
                    CurrentRequest.update(context, exchange);
                    return calls.admit(method, context, exchange, call -> {
                        call.expectMethod(method.operation());
                        call.setBinding(true);
                        calls.entered(call, exchange.getAttributes());
                        ServerWebExchange offloaded = calls.exchangeFor(call, exchange);
                        return resultWriter.respond(
                                call,
                                offloaded,
                                handler,
                                delegate.obtain().handle(offloaded, handler).map(result -> {
                                    call.setBinding(false);
                                    return StreamToFluxAdapter.adapt(method, exchange, result);
                                }));
                    });
                })
                .onErrorResume(
                        OffloadRejectedException.class,
                        rejection -> rejections.obtain().handle(exchange, handlerMethod, rejection));
    }

    RejectionHandler rejections() {
        return rejections.obtain();
    }

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }
}
