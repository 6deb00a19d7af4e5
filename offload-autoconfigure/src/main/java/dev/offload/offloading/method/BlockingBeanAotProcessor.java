package dev.offload.offloading.method;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.MemberCategory;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.beans.factory.aot.BeanRegistrationAotContribution;
import org.springframework.beans.factory.aot.BeanRegistrationAotProcessor;
import org.springframework.beans.factory.support.RegisteredBean;
import org.springframework.util.ClassUtils;

/**
 * Registers what a native image needs for a bean that has annotated methods: reflection on its methods, and the class
 * files that {@link InheritedCalls} reads.
 */
public record BlockingBeanAotProcessor() implements BeanRegistrationAotProcessor {
    @Override
    public @Nullable BeanRegistrationAotContribution processAheadOfTime(RegisteredBean bean) {
        Class<?> type = ClassUtils.getUserClass(bean.getBeanClass());
        return Annotations.mayBeAnnotated(type)
                ? (generation, code) -> register(generation.getRuntimeHints(), type)
                : null;
    }

    private static void register(RuntimeHints hints, @Nullable Class<?> type) {
        if (type != null && type != Object.class) {
            hints.reflection().registerType(type, MemberCategory.INVOKE_DECLARED_METHODS);
            hints.resources().registerType(type);
            register(hints, type.getSuperclass());
            Arrays.stream(type.getInterfaces()).forEach(each -> register(hints, each));
        }
    }
}
