package dev.offload.offloading.method;

import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.RootBeanDefinition;

/** Lets the entry point of an annotated {@code @Bean} method decorate that bean. */
public record FactoryMethodPostProcessor(ConfigurableListableBeanFactory beans, BlockingMethods methods)
        implements BeanPostProcessor {
    @Override
    public Object postProcessAfterInitialization(Object bean, String beanName) {
        BlockingMethod method = factoryMethod(beanName);
        return method != null && method.returnType().isInstance(bean)
                ? method.entryPoint().decorate(method, bean)
                : bean;
    }

    private @Nullable BlockingMethod factoryMethod(String beanName) {
        if (!beans.containsBeanDefinition(beanName)
                || !(beans.getMergedBeanDefinition(beanName) instanceof RootBeanDefinition definition)) {
            return null;
        }
        Method factory = definition.getResolvedFactoryMethod();
        if (factory == null) {
            return null;
        }
        String configuration = definition.getFactoryBeanName();
        Class<?> type = configuration == null ? null : beans.getType(configuration);
        return methods.find(factory, type == null ? factory.getDeclaringClass() : type);
    }
}
