package dev.offload.autoconfigure;

import dev.offload.offloading.graphql.Cancellation;
import dev.offload.offloading.graphql.EventOrder;
import dev.offload.offloading.graphql.FieldWiring;
import dev.offload.offloading.graphql.GraphQlEntryPoint;
import dev.offload.offloading.graphql.GraphQlPostProcessor;
import dev.offload.offloading.graphql.Mappings;
import dev.offload.offloading.graphql.RejectionResolver;
import dev.offload.offloading.graphql.WiringRule;
import dev.offload.offloading.method.BlockingMethods;
import dev.offload.offloading.method.MethodRule;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.ImportRuntimeHints;
import org.springframework.context.annotation.Role;
import org.springframework.core.annotation.Order;
import org.springframework.graphql.data.method.annotation.support.AnnotatedControllerConfigurer;
import org.springframework.graphql.execution.GraphQlSource;

/** {@code @Blocking} on GraphQL controllers. It follows Boot's, so that exception handlers see a rejection first. */
@AutoConfiguration(
        after = MethodsAutoConfiguration.class,
        afterName = {
            "org.springframework.boot.autoconfigure.graphql.GraphQlAutoConfiguration",
            "org.springframework.boot.graphql.autoconfigure.GraphQlAutoConfiguration"
        })
@ConditionalOnClass(AnnotatedControllerConfigurer.class)
@ImportRuntimeHints(Mappings.Hints.class)
public final class GraphQlHandlersAutoConfiguration {

    @Bean
    @Order(11)
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static GraphQlEntryPoint offloadGraphQlEntryPoint() {
        return new GraphQlEntryPoint();
    }

    @Bean
    static GraphQlPostProcessor offloadGraphQlPostProcessor(ListableBeanFactory beans) {
        return new GraphQlPostProcessor(beans);
    }

    @Bean
    Mappings offloadGraphQlMappings(
            ObjectProvider<AnnotatedControllerConfigurer> configurers, BlockingMethods methods) {
        return new Mappings(configurers, methods);
    }

    @Bean
    FieldWiring offloadGraphQlWiring(Mappings mappings) {
        return new FieldWiring(mappings);
    }

    @Bean
    MethodRule offloadGraphQlWiringRule(ObjectProvider<GraphQlSource> sources, FieldWiring wiring) {
        return new WiringRule(sources, wiring);
    }

    @Bean
    Cancellation offloadGraphQlCancellation() {
        return new Cancellation();
    }

    @Bean
    EventOrder offloadGraphQlEventOrder(Mappings mappings) {
        return new EventOrder(mappings);
    }

    @Bean
    RejectionResolver offloadGraphQlRejectionResolver() {
        return new RejectionResolver();
    }
}
