package dev.offload.offloading.webflux;

import org.springframework.web.bind.annotation.SessionAttributes;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.reactive.HandlerResult;
import org.springframework.web.reactive.result.method.annotation.RequestMappingHandlerAdapter;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.ServerWebExchangeDecorator;
import org.springframework.web.server.WebSession;
import reactor.core.publisher.Mono;

/**
 * Brings a rejection to the controller's own exception handlers, and to advice that is limited to it, while running
 * none of its other code.
 *
 * <p>Spring consults those only for an error from within its adapter. The first thing that the adapter waits for, ahead
 * of model methods and arguments, is the session of a controller with session attributes. So while it assembles its
 * chain, it is shown such a controller, and a session that fails with the rejection.
 */
final class Refusal {

    private boolean assembling = true;

    private Refusal() {}

    static Mono<HandlerResult> handle(
            RequestMappingHandlerAdapter adapter,
            ServerWebExchange exchange,
            HandlerMethod handler,
            Throwable rejection) {
        Refusal refusal = new Refusal();
        Mono<HandlerResult> outcome = adapter.handle(
                new ServerWebExchangeDecorator(exchange) {
                    @Override
                    public Mono<WebSession> getSession() {
                        return refusal.assembling ? Mono.error(rejection) : super.getSession();
                    }
                },
                new HandlerMethod(handler) {
                    @Override
                    public Class<?> getBeanType() {
                        return refusal.assembling ? NeedsSession.class : super.getBeanType();
                    }
                });
        refusal.assembling = false;
        return outcome;
    }

    @SessionAttributes("any")
    private static final class NeedsSession {}
}
