package dev.offload.offloading.method;

import dev.offload.Blocking;
import dev.offload.NonBlocking;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.stream.Stream;
import org.springframework.context.annotation.Bean;
import org.springframework.core.annotation.MergedAnnotation;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.core.annotation.MergedAnnotations.SearchStrategy;
import org.springframework.stereotype.Controller;
import org.springframework.util.ReflectionUtils;

/** Reads annotations as Spring does: composed, inherited and on interfaces. */
public final class Annotations {
    /** Whether a class or a supertype mentions one of our annotations at all. Most beans are spared a merged search. */
    private static final ClassValue<Boolean> MENTIONS_OURS = new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
            if (type.getName().startsWith("java.")) {
                return false;
            }
            boolean found = declaresOurs(type) || (type.getSuperclass() != null && get(type.getSuperclass()));
            for (Class<?> each : type.getInterfaces()) {
                found = found || get(each);
            }
            for (Method method : ReflectionUtils.getDeclaredMethods(type)) {
                found = found || declaresOurs(method);
            }
            return found;
        }
    };

    private static final ClassValue<Boolean> IS_OURS = new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> annotation) {
            MergedAnnotations composed = MergedAnnotations.from(annotation);
            return Stream.of(Blocking.class, NonBlocking.class)
                    .anyMatch(ours -> annotation == ours || composed.isPresent(ours));
        }
    };

    private Annotations() {}

    static boolean mayBeAnnotated(Class<?> type) {
        try {
            return MENTIONS_OURS.get(type);
        } catch (IllegalStateException | LinkageError missingClass) {
            // A method's signature names an absent library. Spring cannot read this class's annotations either.
            return declaresOurs(type);
        }
    }

    private static boolean declaresOurs(AnnotatedElement element) {
        for (Annotation annotation : element.getDeclaredAnnotations()) {
            if (IS_OURS.get(annotation.annotationType())) {
                return true;
            }
        }
        return false;
    }

    static MergedAnnotation<Blocking> blocking(AnnotatedElement element) {
        return on(element).get(Blocking.class, null, (a, b) -> rank(b) < rank(a) ? b : a);
    }

    static MergedAnnotation<NonBlocking> nonBlocking(Method method) {
        return on(method).get(NonBlocking.class, null, (a, b) -> rank(b) < rank(a) ? b : a);
    }

    /** Lower is nearer: first by the position in the type hierarchy, then by the depth of composition. */
    static long rank(MergedAnnotation<?> annotation) {
        return annotation.isPresent()
                ? (long) annotation.getAggregateIndex() << 32 | annotation.getDistance()
                : Long.MAX_VALUE;
    }

    public static boolean isController(Class<?> type) {
        return on(type).isPresent(Controller.class);
    }

    public static boolean isBeanMethod(Method method) {
        return on(method).isPresent(Bean.class);
    }

    /** By name, for annotations of libraries that may be absent. */
    public static boolean has(AnnotatedElement element, String... annotations) {
        return Arrays.stream(annotations).anyMatch(on(element)::isPresent);
    }

    private static MergedAnnotations on(AnnotatedElement element) {
        return MergedAnnotations.from(element, SearchStrategy.TYPE_HIERARCHY);
    }
}
