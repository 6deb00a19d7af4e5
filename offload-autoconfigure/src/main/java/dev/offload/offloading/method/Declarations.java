package dev.offload.offloading.method;

import dev.offload.Blocking;
import dev.offload.NonBlocking;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.stream.Stream;
import org.springframework.core.MethodParameter;
import org.springframework.core.annotation.MergedAnnotation;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.core.annotation.MergedAnnotations.SearchStrategy;

/** Reads annotations, as Spring does: composed, inherited and on interfaces. Optional libraries' go by name. */
final class Declarations {

    private static final String WEB = "org.springframework.web.bind.annotation.";

    private Declarations() {}

    static MergedAnnotation<Blocking> blocking(AnnotatedElement element) {
        return on(element).get(Blocking.class, null, (a, b) -> rank(b) < rank(a) ? b : a);
    }

    static MergedAnnotation<NonBlocking> nonBlocking(Method method) {
        return on(method).get(NonBlocking.class, null, (a, b) -> rank(b) < rank(a) ? b : a);
    }

    /** Lower is nearer: first by the place in the type hierarchy, then by the depth of composition. */
    static long rank(MergedAnnotation<?> annotation) {
        return annotation.isPresent()
                ? (long) annotation.getAggregateIndex() << 32 | annotation.getDistance()
                : Long.MAX_VALUE;
    }

    static boolean isController(Class<?> type) {
        return has(type, "org.springframework.stereotype.Controller");
    }

    static boolean isMapped(Method method) {
        return has(method, WEB + "RequestMapping", "org.springframework.web.service.annotation.HttpExchange");
    }

    /** Whether the web framework calls this method of a controller. */
    static boolean isWebCallback(Method method) {
        return isMapped(method) || has(method, WEB + "ExceptionHandler", WEB + "ModelAttribute", WEB + "InitBinder");
    }

    static boolean isBeanFactory(Method method) {
        return has(method, "org.springframework.context.annotation.Bean");
    }

    static boolean isSecured(AnnotatedElement element) {
        String prefix = "org.springframework.security.access.prepost.";
        return has(
                element,
                prefix + "PreAuthorize",
                prefix + "PostAuthorize",
                prefix + "PreFilter",
                prefix + "PostFilter");
    }

    static boolean isValidated(MethodParameter parameter) {
        return Stream.concat(
                        Arrays.stream(parameter.getParameterAnnotations()),
                        typeAnnotations(parameter.getParameter().getAnnotatedType()))
                .map(Annotation::annotationType)
                .anyMatch(type -> type.getSimpleName().startsWith("Valid")
                        || has(
                                type,
                                "jakarta.validation.Constraint",
                                "org.springframework.validation.annotation.Validated"));
    }

    private static Stream<Annotation> typeAnnotations(AnnotatedType type) {
        Stream<AnnotatedType> arguments = type instanceof AnnotatedParameterizedType generic
                ? Arrays.stream(generic.getAnnotatedActualTypeArguments())
                : Stream.empty();
        return Stream.concat(Arrays.stream(type.getAnnotations()), arguments.flatMap(Declarations::typeAnnotations));
    }

    private static boolean has(AnnotatedElement element, String... annotations) {
        return Arrays.stream(annotations).anyMatch(on(element)::isPresent);
    }

    private static MergedAnnotations on(AnnotatedElement element) {
        return MergedAnnotations.from(element, SearchStrategy.TYPE_HIERARCHY);
    }
}
