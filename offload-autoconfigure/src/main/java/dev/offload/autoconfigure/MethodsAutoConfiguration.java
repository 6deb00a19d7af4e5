package dev.offload.autoconfigure;

import dev.offload.offloading.call.Offloaders;
import dev.offload.offloading.method.AdviceDecorator;
import dev.offload.offloading.method.AdvisorChain;
import dev.offload.offloading.method.BlockingAudit;
import dev.offload.offloading.method.BlockingBeanPostProcessor;
import dev.offload.offloading.method.BlockingMethods;
import dev.offload.offloading.method.CallingConvention;
import dev.offload.offloading.method.EntryPoint;
import dev.offload.offloading.method.FactoryMethodPostProcessor;
import dev.offload.offloading.method.MethodRule;
import dev.offload.offloading.mockito.Stubbing;
import dev.offload.offloading.security.MethodSecurityPostProcessor;
import dev.offload.offloading.security.MethodSecurityRule;
import dev.offload.offloading.transaction.PersistenceContexts;
import dev.offload.offloading.transaction.TransactionDecorator;
import dev.offload.offloading.transaction.TransactionRule;
import dev.offload.offloading.web.HandlerEntryPoint;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Role;
import org.springframework.util.ClassUtils;
import org.springframework.util.function.SingletonSupplier;

/** {@code @Blocking} on beans. These exist before any other bean, so they look the others up only when called. */
@AutoConfiguration(after = SchedulersAutoConfiguration.class)
@Import(KotlinConfiguration.class)
public final class MethodsAutoConfiguration {
    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static BlockingMethods offloadBlockingMethods(
            ObjectProvider<EntryPoint> entryPoints, ObjectProvider<Offloaders> offloaders) {
        return new BlockingMethods(entryPoints.orderedStream().toList(), SingletonSupplier.of(offloaders::getObject));
    }

    /** Last, for the handlers that no web stack claims. */
    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static HandlerEntryPoint offloadUnservedHandlers() {
        return new HandlerEntryPoint();
    }

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static BlockingAudit offloadBlockingAudit(ConfigurableListableBeanFactory beans, BlockingMethods methods) {
        return new BlockingAudit(beans, methods);
    }

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static AdvisorChain offloadAdvisorChain(
            ObjectProvider<AdviceDecorator> decorators, ObjectProvider<CallingConvention> convention) {
        boolean mockito = ClassUtils.isPresent("org.mockito.Mockito", Stubbing.class.getClassLoader());
        return new AdvisorChain(
                decorators.orderedStream().toList(),
                target -> mockito && Stubbing.isInProgress(target),
                convention.getIfAvailable(() -> CallingConvention.JAVA));
    }

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static BlockingBeanPostProcessor offloadBlockingBeanPostProcessor(
            ConfigurableListableBeanFactory beans,
            BlockingMethods methods,
            BlockingAudit audit,
            AdvisorChain advisors) {
        return new BlockingBeanPostProcessor(beans, methods, audit, advisors);
    }

    @Bean
    static FactoryMethodPostProcessor offloadFactoryMethodPostProcessor(
            ConfigurableListableBeanFactory beans, BlockingMethods methods) {
        return new FactoryMethodPostProcessor(beans, methods);
    }

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    @ConditionalOnClass(name = "org.springframework.transaction.TransactionManager")
    static AdviceDecorator offloadTransactionDecorator(ApplicationEventPublisher events) {
        boolean jpa = ClassUtils.isPresent(
                "org.springframework.orm.jpa.EntityManagerHolder", TransactionDecorator.class.getClassLoader());
        return new TransactionDecorator(events, jpa ? PersistenceContexts::clear : () -> {});
    }

    @Bean
    @ConditionalOnBean(name = MethodSecurityPostProcessor.REACTIVE)
    static BeanPostProcessor offloadMethodSecurityPostProcessor(ConfigurableApplicationContext context) {
        return new MethodSecurityPostProcessor(context);
    }

    @Bean
    @ConditionalOnClass(name = "org.springframework.transaction.TransactionManager")
    static MethodRule offloadTransactionRule(ConfigurableListableBeanFactory beans) {
        return new TransactionRule(beans);
    }

    @Bean
    @ConditionalOnClass(name = SchedulersAutoConfiguration.SECURITY)
    static MethodRule offloadMethodSecurityRule(ConfigurableListableBeanFactory beans) {
        return new MethodSecurityRule(beans);
    }
}
