package dev.offload.offloading.security;

import dev.offload.offloading.method.Annotations;
import dev.offload.offloading.method.BlockingMethod;
import dev.offload.offloading.method.MethodRule;
import dev.offload.offloading.method.Problem;
import java.lang.annotation.Annotation;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.security.access.prepost.PostAuthorize;
import org.springframework.security.access.prepost.PostFilter;
import org.springframework.security.access.prepost.PreAuthorize;
import org.springframework.security.access.prepost.PreFilter;

/** Refuses method security that cannot work on an annotated method's return type. */
public record MethodSecurityRule(ConfigurableListableBeanFactory beans) implements MethodRule {
    /** A bean that {@code @EnableMethodSecurity} defines. */
    private static final String BLOCKING = "_prePostMethodSecurityConfiguration";

    /** A use of {@code returnObject} other than to wait for its value. */
    private static final Pattern READS_RESULT = Pattern.compile(
            "\\breturnObject\\b(?!\\s*\\??\\.\\s*(block\\w*|join|get|toCompletableFuture|toFuture)\\s*\\()");

    @Override
    public @Nullable Problem check(BlockingMethod method) {
        if (Annotations.isBeanMethod(method.method())) {
            return null;
        }
        boolean reactive = beans.containsBean(MethodSecurityPostProcessor.REACTIVE);
        if (reactive && MethodSecurityPostProcessor.isReactive(method.method())) {
            return null;
        }
        boolean secured = Stream.of(PreAuthorize.class, PostAuthorize.class, PreFilter.class, PostFilter.class)
                .anyMatch(type -> find(method, type) != null);
        String obstacle = reactive && secured ? BlockingInterceptors.obstacle(beans) : null;
        if (obstacle != null) {
            return method.problem(
                    "reactive method security can guard only a Mono or a Flux here: " + obstacle + ".",
                    "Return one, or change that.");
        }
        PostAuthorize postAuthorize = find(method, PostAuthorize.class);
        boolean readsResult = find(method, PostFilter.class) != null
                || (postAuthorize != null
                        && (reactive
                                || READS_RESULT.matcher(postAuthorize.value()).find()));
        return readsResult && method.isAsync() && (reactive || beans.containsBean(BLOCKING))
                ? method.problem(
                        "@PostAuthorize and @PostFilter would be given the "
                                + method.returnType().getSimpleName() + " and not its value.",
                        "Return the plain value from a handler, or return a Mono or a Flux under"
                                + " @EnableReactiveMethodSecurity.")
                : null;
    }

    private static <A extends Annotation> @Nullable A find(BlockingMethod method, Class<A> type) {
        A own = AnnotatedElementUtils.findMergedAnnotation(method.method(), type);
        return own != null ? own : AnnotatedElementUtils.findMergedAnnotation(method.beanClass(), type);
    }
}
