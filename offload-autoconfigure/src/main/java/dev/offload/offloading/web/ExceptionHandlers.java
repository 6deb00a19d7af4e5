package dev.offload.offloading.web;

import dev.offload.OffloadRejectedException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.web.method.ControllerAdviceBean;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.method.annotation.ExceptionHandlerMappingInfo;
import org.springframework.web.method.annotation.ExceptionHandlerMethodResolver;
import org.springframework.web.server.ResponseStatusException;

/** Looks up the application's {@code @ExceptionHandler} methods as Spring does: a controller's first, then its advice. */
public final class ExceptionHandlers {
    private final List<ControllerAdviceBean> advice;

    /** One entry for each controller and advice class. */
    private final Map<Class<?>, ExceptionHandlerMethodResolver> resolvers = new ConcurrentHashMap<>();

    public record Match(Supplier<Object> bean, ExceptionHandlerMappingInfo mapping) {
        /** Whether it takes a rejection only because it takes any exception. */
        public boolean isCatchAll() {
            return mapping.getExceptionTypes().stream().noneMatch(RejectedExecutionException.class::isAssignableFrom);
        }
    }

    public ExceptionHandlers(List<ControllerAdviceBean> advice) {
        this.advice = advice;
    }

    /** Reactor's operators and futures wrap a rejection. Returns any other error as it is. */
    public static Throwable unwrap(Throwable error) {
        Throwable cause = error;
        while (!(cause instanceof OffloadRejectedException)
                && (cause instanceof RejectedExecutionException
                        || cause instanceof CompletionException
                        || cause instanceof ExecutionException)) {
            cause = cause.getCause();
        }
        return cause instanceof OffloadRejectedException ? cause : error;
    }

    /**
     * For a rejection that has no handler of its own, the exception that a {@code ResponseEntityExceptionHandler} reports
     * as a problem detail. Otherwise null.
     */
    public @Nullable ResponseStatusException asProblem(
            @Nullable HandlerMethod controller, Throwable error, List<MediaType> accepted) {
        if (!(error instanceof OffloadRejectedException)) {
            return null;
        }
        Match own = find(controller, error, accepted);
        return own == null || own.isCatchAll()
                ? new ResponseStatusException(
                        HttpStatus.SERVICE_UNAVAILABLE, "The service cannot take this request just now.", error)
                : null;
    }

    public @Nullable Match find(@Nullable HandlerMethod controller, Throwable error, List<MediaType> accepted) {
        Class<?> type = controller == null ? null : controller.getBeanType();
        Stream<Match> own = Stream.ofNullable(controller)
                .flatMap(method -> accepted.stream().flatMap(media -> match(type, method::getBean, error, media)));
        Stream<Match> advised = accepted.stream()
                .flatMap(media -> advice.stream()
                        .filter(bean -> bean.isApplicableToBeanType(type))
                        .flatMap(bean -> match(bean.getBeanType(), bean::resolveBean, error, media)));
        return Stream.concat(own, advised).findFirst().orElse(null);
    }

    private Stream<Match> match(@Nullable Class<?> type, Supplier<Object> bean, Throwable error, MediaType media) {
        return Stream.ofNullable(type)
                .map(key -> resolvers.computeIfAbsent(key, ExceptionHandlerMethodResolver::new))
                .flatMap(resolver -> Stream.ofNullable(resolver.resolveExceptionMapping(error, media)))
                .map(mapping -> new Match(bean, mapping));
    }
}
