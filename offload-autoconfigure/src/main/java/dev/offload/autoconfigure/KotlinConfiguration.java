package dev.offload.autoconfigure;

import dev.offload.offloading.kotlin.CoRouterRule;
import dev.offload.offloading.kotlin.CoroutineContextFilter;
import dev.offload.offloading.kotlin.CoroutineConvention;
import dev.offload.offloading.kotlin.CoroutineRule;
import dev.offload.offloading.kotlin.FlowAdapter;
import dev.offload.offloading.kotlin.HandlerCoroutines;
import dev.offload.offloading.method.CallingConvention;
import dev.offload.offloading.method.MethodRule;
import dev.offload.offloading.web.HandlerCallListener;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.DependsOn;
import org.springframework.context.annotation.Role;

/** {@code @Blocking} on Kotlin's {@code suspend} functions and {@code Flow}. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnClass(name = "kotlin.coroutines.Continuation")
final class KotlinConfiguration {
    private KotlinConfiguration() {}

    @Bean
    static MethodRule offloadCoroutineRule() {
        return new CoroutineRule();
    }

    @Bean
    static MethodRule offloadCoRouterRule() {
        return new CoRouterRule();
    }

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    @ConditionalOnClass(name = CoroutineRule.REACTOR_BRIDGE)
    static FlowAdapter offloadFlowAdapter() {
        return new FlowAdapter();
    }

    /** Annotated methods look their adapters up once, so the one for {@code Flow} is registered first. */
    @Bean
    @DependsOn("offloadFlowAdapter")
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    @ConditionalOnClass(name = CoroutineRule.REACTOR_BRIDGE)
    static CallingConvention offloadCoroutineConvention() {
        return new CoroutineConvention();
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = CoroutineRule.REACTOR_BRIDGE)
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.REACTIVE)
    static class WebFlux {
        @Bean
        @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
        static HandlerCallListener offloadHandlerCoroutines() {
            return new HandlerCoroutines();
        }

        @Bean
        CoroutineContextFilter offloadCoroutineContextFilter() {
            return new CoroutineContextFilter();
        }
    }
}
