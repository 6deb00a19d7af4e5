package dev.offload.offloading.servlet;

import dev.offload.offloading.context.ContextContributor;
import dev.offload.offloading.context.RequestInfo;
import dev.offload.offloading.web.RequestIds;
import dev.offload.offloading.web.RetryAfter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;
import org.springframework.web.servlet.AsyncHandlerInterceptor;
import reactor.util.context.Context;

/** Gives handlers and the calls of filters their request's id, and adds {@code Retry-After} to a rejection. */
public final class RequestInterceptor implements AsyncHandlerInterceptor, ContextContributor {
    private static final String ID_ADDED = RequestInterceptor.class.getName() + ".idAdded";

    private final String idHeader;

    public RequestInterceptor(String idHeader) {
        this.idHeader = idHeader;
    }

    @Override
    public Context contribute(Context context) {
        HttpServletRequest request = ServletEntryPoint.currentRequest();
        return request == null || context.hasKey(RequestInfo.ID_KEY)
                ? context
                : context.put(RequestInfo.ID_KEY, idOf(request));
    }

    private String idOf(HttpServletRequest request) {
        return RequestIds.choose(request.getHeader(idHeader), request.getRequestId());
    }

    @Override
    public boolean preHandle(HttpServletRequest request, HttpServletResponse response, Object handler) {
        if (request.getAttribute(ServletEntryPoint.RETRYABLE) instanceof AtomicBoolean retryable && retryable.get()) {
            response.setHeader(RetryAfter.HEADER, RetryAfter.SECONDS);
        }
        if (MDC.get(RequestInfo.ID_KEY) == null) {
            MDC.put(RequestInfo.ID_KEY, idOf(request));
            request.setAttribute(ID_ADDED, true);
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
        if (request.getAttribute(ID_ADDED) != null) {
            request.removeAttribute(ID_ADDED);
            MDC.remove(RequestInfo.ID_KEY);
        }
    }
}
