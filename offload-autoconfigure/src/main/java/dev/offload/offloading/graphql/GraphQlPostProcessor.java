package dev.offload.offloading.graphql;

import dev.offload.offloading.method.Annotations;
import dev.offload.offloading.method.BlockingMethods;
import java.util.Arrays;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.graphql.data.method.annotation.BatchMapping;
import org.springframework.graphql.data.method.annotation.support.AnnotatedControllerConfigurer;
import org.springframework.graphql.execution.BatchLoaderRegistry;
import org.springframework.stereotype.Controller;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;
import org.springframework.util.function.SingletonSupplier;

/** Decorates the executor and the batch loaders through which Spring calls controller methods. */
public final class GraphQlPostProcessor implements BeanPostProcessor {
    private final ListableBeanFactory beans;

    public GraphQlPostProcessor(ListableBeanFactory beans) {
        this.beans = beans;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String beanName) {
        if (bean instanceof AnnotatedControllerConfigurer configurer) {
            Executor executor = configurer.getExecutor();
            if (executor != null) {
                configurer.setExecutor(new InPlaceExecutor(executor, lazy(Mappings.class)));
            }
        }
        return bean instanceof BatchLoaderRegistry registry && hasAnnotatedBatchMapping()
                ? new OffloadedBatchLoaders(registry, lazy(FieldWiring.class))
                : bean;
    }

    private <T> Supplier<T> lazy(Class<T> type) {
        return SingletonSupplier.of(() -> beans.getBean(type));
    }

    /** Controllers register loaders in their constructors, so this goes by their classes. */
    private boolean hasAnnotatedBatchMapping() {
        BlockingMethods methods = beans.getBean(BlockingMethods.class);
        return Arrays.stream(beans.getBeanNamesForAnnotation(Controller.class))
                .flatMap(name -> Stream.ofNullable(beans.getType(name)))
                .map(ClassUtils::getUserClass)
                .anyMatch(type -> Arrays.stream(ReflectionUtils.getAllDeclaredMethods(type))
                        .anyMatch(method -> Annotations.has(method, BatchMapping.class.getName())
                                && methods.find(method, type) != null));
    }
}
