package dev.offload.offloading.webflux;

import dev.offload.OffloadRejectedException;
import dev.offload.offloading.method.BlockingMethod;
import dev.offload.offloading.method.BlockingMethods;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.context.ApplicationContext;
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
    private final Responder responder;
    private final SingletonSupplier<RequestMappingHandlerAdapter> spring;

    public ControllerAdapter(ApplicationContext context, BlockingMethods methods, Responder responder) {
        this.methods = methods;
        this.responder = responder;
        this.spring = SingletonSupplier.of(() -> SecondAdapter.create(context, responder));
    }

    @Override
    public void afterSingletonsInstantiated() {
        if (methods.all().anyMatch(method -> method.role() == BlockingMethod.Role.HANDLER)) {
            spring.obtain();
        }
    }

    @Override
    public boolean supports(Object handler) {
        return handler instanceof HandlerMethod method && find(method) != null;
    }

    private @Nullable BlockingMethod find(HandlerMethod handler) {
        return methods.find(handler.getMethod(), handler.getBeanType());
    }

    @Override
    public Mono<HandlerResult> handle(ServerWebExchange exchange, Object handler) {
        HandlerMethod handlerMethod = (HandlerMethod) handler;
        BlockingMethod method = Objects.requireNonNull(find(handlerMethod));
        RetryAfter retryAfter = new RetryAfter();
        Mono<HandlerResult> hop = Mono.deferContextual(context -> {
            CurrentRequest.update(context, exchange);
            return method.hop().request(method.operation(), call -> {
                retryAfter.started();
                call.expectMethod();
                OffloadedExchange offloaded = new OffloadedExchange(exchange, call);
                return responder.respond(
                        call, offloaded, handler, spring.obtain().handle(offloaded, handler));
            });
        });
        return ServerLoop.of(exchange.getResponse())
                .leave(hop)
                .onErrorResume(OffloadRejectedException.class, rejection -> {
                    retryAfter.addTo(exchange.getResponse(), rejection);
                    return Refusal.handle(spring.obtain(), exchange, handlerMethod, rejection);
                });
    }

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }
}
