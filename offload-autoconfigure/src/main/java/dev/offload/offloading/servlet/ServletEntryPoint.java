package dev.offload.offloading.servlet;

import dev.offload.offloading.method.BlockingMethod;
import dev.offload.offloading.method.Problem;
import dev.offload.offloading.scheduler.Pools;
import dev.offload.offloading.web.HandlerEntryPoint;
import dev.offload.offloading.web.RetryAfter;
import jakarta.servlet.http.HttpServletRequest;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.springframework.web.context.request.RequestContextHolder;
import org.springframework.web.context.request.ServletRequestAttributes;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Spring MVC's handlers. A request has a thread of its own, so a handler that returns a plain value runs in place. */
public final class ServletEntryPoint extends HandlerEntryPoint {
    /** The request attribute that holds whether the handler was rejected before it started. */
    static final String RETRYABLE = ServletEntryPoint.class.getName() + ".retryable";

    @Override
    public @Nullable Problem check(BlockingMethod method) {
        if (!method.isAsync() && !Pools.key(method.scheduler()).equals(Pools.DEFAULT)) {
            return method.problem(
                    "@Blocking(\"" + method.scheduler()
                            + "\") has no effect, as Spring MVC runs this handler on the request's own thread.",
                    "Leave out the name, or return a CompletableFuture to run it on that scheduler.");
        }
        return super.check(method);
    }

    @Override
    public Publisher<Object> offload(BlockingMethod method, @Nullable Object[] arguments, MethodBody body) {
        HttpServletRequest request = currentRequest();
        if (request == null) {
            return super.offload(method, arguments, body);
        }
        // The response must not be touched until the request is dispatched again with the outcome.
        AtomicBoolean retryable = new AtomicBoolean();
        request.setAttribute(RETRYABLE, retryable);
        RetryAfter retryAfter = new RetryAfter();
        Publisher<Object> result = method.offload(retryAfter.observe(call -> subscriber -> {
            // As Spring does for a Callable: the request's own attributes end when its thread returns.
            RequestContextHolder.setRequestAttributes(new ServletRequestAttributes(request));
            try {
                body.invoke(call, arguments).subscribe(subscriber);
            } finally {
                RequestContextHolder.resetRequestAttributes();
            }
        }));
        Consumer<Throwable> record = error -> retryable.set(retryAfter.appliesTo(error));
        return result instanceof Mono<Object> mono
                ? mono.doOnError(record)
                : Flux.from(result).doOnError(record);
    }

    static @Nullable HttpServletRequest currentRequest() {
        return RequestContextHolder.getRequestAttributes() instanceof ServletRequestAttributes attributes
                ? attributes.getRequest()
                : null;
    }
}
