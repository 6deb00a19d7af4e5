package dev.offload.offloading.webflux;

import static dev.offload.support.Where.headers;
import static dev.offload.support.Where.now;
import static dev.offload.support.Where.on;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offload.Blocking;
import dev.offload.offloading.method.IneffectiveAnnotationException;
import dev.offload.support.App;
import java.util.concurrent.Executor;
import org.junit.jupiter.api.Test;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.reactive.config.BlockingExecutionConfigurer;
import org.springframework.web.reactive.config.WebFluxConfigurationSupport;
import org.springframework.web.reactive.config.WebFluxConfigurer;
import org.springframework.web.reactive.result.method.annotation.RequestMappingHandlerAdapter;
import reactor.core.scheduler.Scheduler;

class CoexistenceTest {

    @Test
    void applicationsOwnBlockingExecutionKeepsTheOtherHandlers() {
        try (App app = App.webFlux(Handlers.class, OwnExecutor.class).start()) {
            assertThat(app.get("/annotated", headers()).body()).isEqualTo(on("default"));
            assertThat(app.get("/other", headers()).body()).startsWith("own/r-1/");
        }
    }

    @Test
    void bootKeepsItsExecutorAndNoSchedulerBeanAppears() {
        try (App app = App.webFlux(Handlers.class)
                .properties("spring.main.lazy-initialization=true")
                .start()) {
            assertThat(app.context().getBeanNamesForType(Executor.class)).containsExactly("applicationTaskExecutor");
            assertThat(app.context().getBeanNamesForType(Scheduler.class)).isEmpty();
            assertThat(app.get("/annotated", headers()).body()).isEqualTo(on("default"));
        }
    }

    @Test
    void customAdapterIsNotSilentlyBypassed() {
        assertThatThrownBy(() -> App.webFlux(Handlers.class, OwnAdapter.class).start())
                .isInstanceOf(IneffectiveAnnotationException.class)
                .hasMessageContaining("replaces Spring's RequestMappingHandlerAdapter");
    }

    @RestController
    static class Handlers {
        @Blocking
        @GetMapping("/annotated")
        String annotated() {
            return now();
        }

        @GetMapping("/other")
        String other() {
            return now();
        }
    }

    static class OwnExecutor implements WebFluxConfigurer {
        @Override
        public void configureBlockingExecution(BlockingExecutionConfigurer blocking) {
            blocking.setExecutor(new SimpleAsyncTaskExecutor("own-"));
        }
    }

    @Configuration
    static class OwnAdapter extends WebFluxConfigurationSupport {
        @Override
        protected RequestMappingHandlerAdapter createRequestMappingHandlerAdapter() {
            return new RequestMappingHandlerAdapter() {};
        }
    }
}
