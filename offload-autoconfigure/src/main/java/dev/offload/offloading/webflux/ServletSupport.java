package dev.offload.offloading.webflux;

import dev.offload.offloading.context.RequestFacts;
import dev.offload.offloading.context.ThreadRequestId;
import dev.offload.offloading.method.BlockingMethod;
import dev.offload.offloading.method.BlockingMethods;
import dev.offload.offloading.method.RequestBridge;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.slf4j.MDC;
import org.springframework.web.context.request.RequestContextHolder;
import org.springframework.web.context.request.ServletRequestAttributes;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.AsyncHandlerInterceptor;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Spring MVC's share: the request's id, also for a handler that runs in place, and {@code Retry-After}. */
public final class ServletSupport implements AsyncHandlerInterceptor, RequestBridge, ThreadRequestId {

    private static final String ID_IS_OURS = ServletSupport.class.getName() + ".id";
    private static final String NEVER_STARTED = ServletSupport.class.getName() + ".refused";

    private final BlockingMethods methods;
    private final String idHeader;

    public ServletSupport(BlockingMethods methods, String idHeader) {
        this.methods = methods;
        this.idHeader = idHeader;
    }

    @Override
    public @Nullable String currentRequestId() {
        HttpServletRequest request = currentRequest();
        return request == null ? null : idOf(request);
    }

    private static @Nullable HttpServletRequest currentRequest() {
        return RequestContextHolder.getRequestAttributes() instanceof ServletRequestAttributes attributes
                ? attributes.getRequest()
                : null;
    }

    private String idOf(HttpServletRequest request) {
        return RequestIds.choose(request.getHeader(idHeader), request.getRequestId());
    }

    @Override
    public @Nullable Publisher<Object> offload(
            BlockingMethod method, @Nullable Object[] arguments, Function<@Nullable Object[], Publisher<Object>> body) {
        HttpServletRequest request = currentRequest();
        if (method.role() != BlockingMethod.Role.HANDLER || request == null) {
            return null;
        }
        // The response is not this library's to touch until the request is dispatched again with the outcome.
        AtomicBoolean refused = new AtomicBoolean();
        request.setAttribute(NEVER_STARTED, refused);
        RetryAfter retryAfter = new RetryAfter();
        Publisher<Object> result = method.offload(call -> {
            retryAfter.started();
            return subscriber -> {
                // As Spring does for a Callable: the request's own attributes end when its thread returns.
                RequestContextHolder.setRequestAttributes(new ServletRequestAttributes(request));
                try {
                    body.apply(arguments).subscribe(subscriber);
                } finally {
                    RequestContextHolder.resetRequestAttributes();
                }
            };
        });
        Consumer<Throwable> note = error -> refused.set(retryAfter.isDue(error));
        return result instanceof Mono<Object> mono
                ? mono.doOnError(note)
                : Flux.from(result).doOnError(note);
    }

    @Override
    public boolean preHandle(HttpServletRequest request, HttpServletResponse response, Object handler) {
        if (request.getAttribute(NEVER_STARTED) instanceof AtomicBoolean refused && refused.get()) {
            response.setHeader(RetryAfter.HEADER, RetryAfter.SECONDS);
        }
        if (handler instanceof HandlerMethod method
                && methods.find(method.getMethod(), method.getBeanType()) != null
                && MDC.get(RequestFacts.ID_KEY) == null) {
            MDC.put(RequestFacts.ID_KEY, idOf(request));
            request.setAttribute(ID_IS_OURS, true);
        }
        return true;
    }

    @Override
    public void afterConcurrentHandlingStarted(
            HttpServletRequest request, HttpServletResponse response, Object handler) {
        afterCompletion(request, response, handler, null);
    }

    @Override
    public void afterCompletion(
            HttpServletRequest request, HttpServletResponse response, Object handler, @Nullable Exception error) {
        if (request.getAttribute(ID_IS_OURS) != null) {
            request.removeAttribute(ID_IS_OURS);
            MDC.remove(RequestFacts.ID_KEY);
        }
    }
}
