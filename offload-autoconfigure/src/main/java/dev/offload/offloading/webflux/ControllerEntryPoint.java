package dev.offload.offloading.webflux;

import dev.offload.offloading.method.Annotations;
import dev.offload.offloading.method.BlockingMethod;
import dev.offload.offloading.web.HandlerEntryPoint;
import dev.offload.offloading.web.StreamResults;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.stream.Stream;
import org.springframework.core.MethodParameter;
import org.springframework.core.annotation.AnnotatedMethod;

/** A WebFlux controller's mapped methods, with any return type. {@link ControllerAdapter} offloads their requests. */
public final class ControllerEntryPoint extends HandlerEntryPoint {
    @Override
    public boolean claims(Class<?> beanClass, Method method) {
        return isControllerMethod(beanClass, method);
    }

    /**
     * A plain handler needs a proxy only to keep its stream's transaction open, or to get back the locale that Spring clears after validating its arguments.
     */
    @Override
    public boolean needsProxy(BlockingMethod method) {
        return method.isAsync()
                || StreamResults.isStreamed(method)
                || Arrays.stream(new AnnotatedMethod(method.method()).getMethodParameters())
                        .anyMatch(ControllerEntryPoint::isValidated);
    }

    @Override
    public boolean isOffloaded(BlockingMethod method) {
        return true;
    }

    /** Spring too recognises validation annotations by this prefix. */
    private static boolean isValidated(MethodParameter parameter) {
        return Stream.concat(
                        Arrays.stream(parameter.getParameterAnnotations()),
                        typeAnnotations(parameter.getParameter().getAnnotatedType()))
                .map(Annotation::annotationType)
                .anyMatch(type -> type.getSimpleName().startsWith("Valid")
                        || Annotations.has(
                                type,
                                "jakarta.validation.Constraint",
                                "org.springframework.validation.annotation.Validated"));
    }

    private static Stream<Annotation> typeAnnotations(AnnotatedType type) {
        Stream<AnnotatedType> arguments = type instanceof AnnotatedParameterizedType generic
                ? Arrays.stream(generic.getAnnotatedActualTypeArguments())
                : Stream.empty();
        return Stream.concat(
                Arrays.stream(type.getAnnotations()), arguments.flatMap(ControllerEntryPoint::typeAnnotations));
    }
}
