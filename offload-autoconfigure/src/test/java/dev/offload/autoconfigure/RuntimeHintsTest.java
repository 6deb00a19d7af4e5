package dev.offload.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.Blocking;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.mockito.Mockito;
import org.springframework.aot.generate.GenerationContext;
import org.springframework.aot.hint.MemberCategory;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;
import org.springframework.aot.hint.TypeReference;
import org.springframework.aot.hint.predicate.RuntimeHintsPredicates;
import org.springframework.beans.factory.aot.AotServices;
import org.springframework.beans.factory.aot.BeanRegistrationAotProcessor;
import org.springframework.beans.factory.support.DefaultListableBeanFactory;
import org.springframework.beans.factory.support.RegisteredBean;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.transaction.interceptor.TransactionAspectSupport;
import org.springframework.web.reactive.result.method.annotation.ArgumentResolverConfigurer;
import reactor.core.publisher.Mono;

/** The hints as Spring AOT collects them, through {@code aot.factories}. */
class RuntimeHintsTest {
    private static final RuntimeHints HINTS = generate();

    private static RuntimeHints generate() {
        RuntimeHints hints = new RuntimeHints();
        AotServices.factories().load(RuntimeHintsRegistrar.class).stream()
                .filter(registrar -> registrar.getClass().getName().startsWith("dev.offload."))
                .forEach(registrar -> registrar.registerHints(hints, null));

        GenerationContext generation = Mockito.mock(GenerationContext.class);
        Mockito.when(generation.getRuntimeHints()).thenReturn(hints);
        DefaultListableBeanFactory beans = new DefaultListableBeanFactory();
        beans.registerBeanDefinition("annotated", new RootBeanDefinition(Annotated.class));
        beans.registerBeanDefinition("plain", new RootBeanDefinition(Plain.class));
        AotServices.factories().load(BeanRegistrationAotProcessor.class).stream()
                .filter(processor -> processor.getClass().getName().startsWith("dev.offload."))
                .flatMap(processor -> Stream.of("annotated", "plain")
                        .map(name -> processor.processAheadOfTime(RegisteredBean.of(beans, name))))
                .filter(Objects::nonNull)
                .forEach(contribution -> contribution.applyTo(generation, null));
        return hints;
    }

    private static boolean mayInvoke(Class<?> type) {
        return RuntimeHintsPredicates.reflection()
                .onType(type)
                .withMemberCategory(MemberCategory.INVOKE_DECLARED_METHODS)
                .test(HINTS);
    }

    @Test
    void springsMethodsThatAreCalledByReflectionAreRegistered() {
        assertThat(List.of(ArgumentResolverConfigurer.class, TransactionAspectSupport.class, Thread.class))
                .allMatch(RuntimeHintsTest::mayInvoke);
    }

    @Test
    void serversFactoryAndTheProxyOfItsCustomizerAreRegistered() {
        assertThat(HINTS.reflection().typeHints().map(hint -> hint.getType().getSimpleName()))
                .containsOnlyOnce("NettyReactiveWebServerFactory", "NettyServerCustomizer[]");
        assertThat(HINTS.proxies()
                        .jdkProxyHints()
                        .flatMap(hint -> hint.getProxiedInterfaces().stream())
                        .map(TypeReference::getSimpleName))
                .contains("NettyServerCustomizer");
    }

    @Test
    void annotatedBeanAndItsSupertypesCanBeInvokedAndRead() {
        assertThat(List.of(Annotated.class, Check.class))
                .allMatch(RuntimeHintsTest::mayInvoke)
                .allMatch(RuntimeHintsTest::mayRead);
        assertThat(mayRead(Plain.class)).isFalse();
    }

    private static boolean mayRead(Class<?> type) {
        return RuntimeHintsPredicates.resource()
                .forResource(type.getName().replace('.', '/') + ".class")
                .test(HINTS);
    }

    public interface Check {
        Mono<String> run();
    }

    public static class Annotated implements Check {
        @Blocking
        @Override
        public Mono<String> run() {
            return Mono.empty();
        }
    }

    public static class Plain {}
}
