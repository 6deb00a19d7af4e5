package dev.offload.autoconfigure;

import static dev.offload.support.App.DEADLINE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.Offload;
import dev.offload.support.App;
import io.micrometer.context.ContextRegistry;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.MDC;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import reactor.core.publisher.Hooks;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;

@ExtendWith(OutputCaptureExtension.class)
class ContextPropagationTest {
    private static final String PROPERTY = "spring.reactor.context-propagation";
    private static final ThreadLocal<String> TENANT = new ThreadLocal<>();

    @AfterEach
    void unregister() {
        ContextRegistry.getInstance().removeThreadLocalAccessor("tenant");
    }

    @Test
    void reactiveWebApplicationHasAutoBeforeItsFirstBean() {
        try (App app = App.webFlux(Early.class).start()) {
            assertThat(app.context().getEnvironment().getProperty(PROPERTY)).isEqualTo("auto");
            assertThat(app.bean(Early.class).auto).isTrue();
        }
    }

    @Test
    void limitedIsKeptAndOneLineSaysWhatItGivesUp(CapturedOutput log) {
        try (App _ = App.webFlux().properties(PROPERTY + "=LIMITED").start()) {
            assertThat(Hooks.isAutomaticContextPropagationEnabled()).isFalse();
            assertThat(log.getAll().lines().filter(line -> line.contains(PROPERTY + "=limited")))
                    .hasSize(1);
        }
    }

    @Test
    void otherApplicationsKeepBootsDefault(CapturedOutput log) {
        try (App _ = App.nonWeb().start()) {
            assertThat(Hooks.isAutomaticContextPropagationEnabled()).isFalse();
            assertThat(log.getAll()).doesNotContain(PROPERTY);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void applicationsOwnAccessorWinsAndOutlivesTheContext(boolean registeredFirst) {
        ContextRegistry registry = ContextRegistry.getInstance();
        if (registeredFirst) {
            registry.registerThreadLocalAccessor("tenant", TENANT);
        }
        try (App app =
                App.nonWeb().properties("offload.context.mdc-keys=tenant").start()) {
            if (!registeredFirst) {
                registry.registerThreadLocalAccessor("tenant", TENANT);
            }
            assertThat(app.bean(Offload.class)
                            .call(() -> TENANT.get() + " " + MDC.get("tenant"))
                            .contextWrite(Context.of("tenant", "acme"))
                            .block(DEADLINE))
                    .isEqualTo("acme acme");
        }
        assertThat(registry.getThreadLocalAccessors())
                .anyMatch(accessor -> accessor.key().equals("tenant"));
    }

    @Test
    void accessorsAndTheHookGoWithTheLastContext() {
        List<?> before = List.copyOf(ContextRegistry.getInstance().getThreadLocalAccessors());
        Class<?> unhooked = Mono.never().cache().getClass();
        try (App remaining =
                App.nonWeb().properties("offload.context.mdc-keys=tenant").start()) {
            App.nonWeb().properties("offload.context.mdc-keys=tenant").start().close();

            assertThat(Mono.never().cache().getClass()).isNotEqualTo(unhooked);
            assertThat(remaining
                            .bean(Offload.class)
                            .call(() -> MDC.get("tenant"))
                            .contextWrite(Context.of("tenant", "acme"))
                            .block(DEADLINE))
                    .isEqualTo("acme");
        }
        assertThat(ContextRegistry.getInstance().getThreadLocalAccessors()).isEqualTo(before);
        assertThat(Mono.never().cache().getClass()).isEqualTo(unhooked);
    }

    static class Early {
        final boolean auto = Hooks.isAutomaticContextPropagationEnabled();
    }
}
