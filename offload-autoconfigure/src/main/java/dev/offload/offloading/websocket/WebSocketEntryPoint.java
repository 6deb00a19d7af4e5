package dev.offload.offloading.websocket;

import dev.offload.OffloadRejectedException;
import dev.offload.offloading.call.Call;
import dev.offload.offloading.method.Annotations;
import dev.offload.offloading.method.BlockingMethod;
import dev.offload.offloading.method.EntryPoint;
import dev.offload.offloading.method.Problem;
import dev.offload.offloading.webflux.ServerSupport;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.springframework.web.reactive.socket.CloseStatus;
import org.springframework.web.reactive.socket.WebSocketHandler;
import org.springframework.web.reactive.socket.WebSocketSession;
import reactor.core.publisher.Mono;
import reactor.util.context.ContextView;

/**
 * {@link WebSocketHandler#handle}, or a {@code @Bean} method that returns a handler. Each
 * session is one call.
 */
public record WebSocketEntryPoint(ServerSupport server) implements EntryPoint {

    @Override
    public boolean claims(Class<?> beanClass, Method method) {
        return handlesSession(beanClass, method)
                || createsHandler(method)
                || (WebSocketHandler.class.isAssignableFrom(beanClass)
                        && method.getName().equals("getSubProtocols"));
    }

    /** Any other method that takes a session may be a service that is called in the middle of it, or after it. */
    private static boolean handlesSession(Class<?> beanClass, Method method) {
        return WebSocketHandler.class.isAssignableFrom(beanClass)
                && method.getName().equals("handle")
                && Arrays.equals(method.getParameterTypes(), new Class<?>[] {WebSocketSession.class});
    }

    private static boolean createsHandler(Method method) {
        return method.getReturnType() == WebSocketHandler.class && Annotations.isBeanMethod(method);
    }

    @Override
    public boolean isCoveredByClass(Class<?> beanClass, Method method) {
        return createsHandler(method) || handlesSession(beanClass, method);
    }

    @Override
    public @Nullable Problem check(BlockingMethod method) {
        return createsHandler(method.method()) ? null : EntryPoint.super.check(method);
    }

    @Override
    public Object decorate(BlockingMethod method, Object result) {
        WebSocketHandler handler = (WebSocketHandler) result;
        MethodBody body = (call, arguments) -> Mono.defer(
                        () -> handler.handle((WebSocketSession) Objects.requireNonNull(arguments[0])))
                .cast(Object.class);
        return OffloadedHandler.of(handler, session -> Mono.when(offload(method, new Object[] {session}, body)));
    }

    @Override
    public Publisher<Object> offload(BlockingMethod method, @Nullable Object[] arguments, MethodBody body) {
        // A handler that hands its session on has been admitted for it, and is receiving its messages already.
        if (!(arguments[0] instanceof WebSocketSession session) || session instanceof OffloadedSession) {
            return EntryPoint.super.offload(method, arguments, body);
        }
        return Mono.deferContextual(context -> admit(method, context, session, body))
                .onErrorResume(
                        OffloadRejectedException.class,
                        rejection -> session.close(CloseStatus.SERVICE_OVERLOAD).then(Mono.empty()));
    }

    /**
     * A server does not cancel a handler whose client has left, as it may have messages to finish and a session to
     * clean up after. So only a call that has not started, and has no message to handle, is cancelled.
     */
    private Mono<Object> admit(BlockingMethod method, ContextView context, WebSocketSession session, MethodBody body) {
        InboundMessages inbound = new InboundMessages(session);
        AtomicBoolean startDecided = new AtomicBoolean();
        Mono<Boolean> abandoned = session.closeStatus()
                .onErrorComplete()
                .then(Mono.defer(
                        () -> inbound.hasReceived() || startDecided.getAndSet(true) ? Mono.never() : Mono.just(true)));
        Function<Call, Publisher<Object>> handler = call -> startDecided.getAndSet(true)
                ? Mono.empty()
                : body.invoke(call, new Object[] {new OffloadedSession(session, inbound, call, server)});
        // As a request's call, it is not waited for at shutdown while it holds no thread.
        return method.offloader()
                .request(method.operation(), context, Runnable::run, handler)
                .takeUntilOther(abandoned);
    }
}
