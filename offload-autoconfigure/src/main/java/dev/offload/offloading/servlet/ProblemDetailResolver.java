package dev.offload.offloading.servlet;

import dev.offload.offloading.web.ExceptionHandlers;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationContext;
import org.springframework.core.Ordered;
import org.springframework.http.MediaType;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.web.method.ControllerAdviceBean;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.servlet.HandlerExceptionResolver;
import org.springframework.web.servlet.ModelAndView;

/** Exists where the application has a {@code ResponseEntityExceptionHandler}, and has that report rejections. */
public final class ProblemDetailResolver implements HandlerExceptionResolver, Ordered {
    private final SingletonSupplier<ExceptionHandlers> handlers;
    private final HandlerExceptionResolver standard;

    public ProblemDetailResolver(ApplicationContext context, HandlerExceptionResolver standard) {
        this.handlers =
                SingletonSupplier.of(() -> new ExceptionHandlers(ControllerAdviceBean.findAnnotatedBeans(context)));
        this.standard = standard;
    }

    @Override
    public @Nullable ModelAndView resolveException(
            HttpServletRequest request, HttpServletResponse response, @Nullable Object handler, Exception error) {
        ResponseStatusException problem = handlers.obtain()
                .asProblem(
                        handler instanceof HandlerMethod method ? method : null,
                        ExceptionHandlers.unwrap(error),
                        List.of(MediaType.ALL));
        return problem == null ? null : standard.resolveException(request, response, handler, problem);
    }

    /** Just ahead of the standard one. */
    @Override
    public int getOrder() {
        return -1;
    }
}
