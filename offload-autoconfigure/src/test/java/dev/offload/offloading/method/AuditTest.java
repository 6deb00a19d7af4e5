package dev.offload.offloading.method;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offload.Blocking;
import dev.offload.NonBlocking;
import dev.offload.support.App;
import dev.offload.support.App.Feature;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.PriorityOrdered;
import org.springframework.http.ResponseEntity;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.ConnectableFlux;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

@ExtendWith(OutputCaptureExtension.class)
@SuppressWarnings("UnusedMethod")
class AuditTest {

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void everyIneffectiveAnnotationIsReportedInOneFailure(boolean lazy, CapturedOutput log) {
        assertThatThrownBy(() -> App.webFlux(
                                Methods.class,
                                Whole.class,
                                Sealed.class,
                                Unreachable.class,
                                Template.class,
                                Empty.class,
                                Handlers.class,
                                Beans.class,
                                Early.class,
                                Transactions.class)
                        .with(Feature.JDBC)
                        .properties(
                                "spring.main.lazy-initialization=" + lazy, "offload.schedulers.jdbc.max-concurrency=1")
                        .start())
                .isInstanceOf(IneffectiveAnnotationException.class);

        String report = log.getAll().substring(log.getAll().lastIndexOf("APPLICATION FAILED TO START"));
        assertThat(report)
                .contains(
                        "Methods#hidden: it is private",
                        "Methods#shared: it is static",
                        "Methods#fixed: it is final",
                        "Methods#plain: it returns String",
                        "Methods#special: it returns ConnectableFlux",
                        "Methods#typo: @Blocking(\"jbdc\") names no scheduler.\n    Configured: default, jdbc. Correct the name, or set offload.schedulers.jbdc.max-concurrency.",
                        "Methods#both: it is both",
                        "Methods#pointless: @NonBlocking has no @Blocking",
                        "Whole#setName: it returns void",
                        "Sealed#load: its class is final",
                        "Unreachable#get: its class has only private constructors",
                        "Template#hook: it is protected, and its superclass calls it directly",
                        "Empty: @Blocking on this class covers no",
                        "Handlers#handle: it is private, and @Blocking gives this controller a proxy",
                        "Beans#text: it is a @Bean method",
                        "Bean 'early': a BeanPostProcessor or BeanFactoryPostProcessor depends on it",
                        "Bean 'earlier': a BeanPostProcessor or",
                        "Transactions#rows: its result holds a stream",
                        "Transactions#entity: its result holds a stream",
                        "Transactions#joins: it demands its caller's transaction");
        assertThat(report).doesNotContain("#fine", "\tat ");
    }

    @Test
    void lazyBeanWhoseDefinitionHidesItsClassFailsWhenItIsCreated() {
        try (App app = App.nonWeb(Hidden.class).start()) {
            assertThatThrownBy(() -> app.context().getBean("hidden"))
                    .hasMessageContaining("Sealed#load: its class is final");
        }
    }

    @Test
    void controllerInAContextWithoutAServerIsNoProblem() {
        try (App app = App.nonWeb(Unserved.class).start()) {
            assertThat(app.bean(Unserved.class).get()).isSameAs(Thread.currentThread());
        }
    }

    static class Methods {
        @Blocking
        private Mono<String> hidden() {
            return Mono.empty();
        }

        @Blocking
        static Mono<String> shared() {
            return Mono.empty();
        }

        @Blocking
        final Mono<String> fixed() {
            return Mono.empty();
        }

        @Blocking
        String plain() {
            return "";
        }

        @Blocking
        ConnectableFlux<String> special() {
            return Flux.<String>empty().publish();
        }

        @Blocking("jbdc")
        Mono<String> typo() {
            return Mono.empty();
        }

        @Blocking
        @NonBlocking
        Mono<String> both() {
            return Mono.empty();
        }

        @NonBlocking
        Mono<String> pointless() {
            return Mono.empty();
        }

        @Blocking("Jdbc")
        Mono<String> fine() {
            return Mono.empty();
        }
    }

    @Blocking
    static class Whole {
        public void setName(String name) {}

        @NonBlocking
        public void fineAsItIsExempt() {}

        void fineAsItIsNotPublic() {}
    }

    static final class Sealed {
        @Blocking
        public Mono<String> load() {
            return Mono.empty();
        }
    }

    @RestController
    private static class Unreachable {
        @Blocking
        @GetMapping("/unreachable")
        Mono<String> get() {
            return Mono.empty();
        }
    }

    abstract static class Framework {
        public final Mono<String> run() {
            return hook();
        }

        protected abstract Mono<String> hook();
    }

    static class Template extends Framework {
        @Blocking
        @Override
        protected Mono<String> hook() {
            return Mono.empty();
        }
    }

    @Blocking
    static class Empty {
        Mono<String> load() {
            return Mono.empty();
        }
    }

    @RestController
    static class Handlers {
        @Blocking
        @GetMapping("/")
        Mono<String> fine() {
            return Mono.empty();
        }

        @Blocking
        @Transactional
        @GetMapping("/late")
        Mono<String> fineAsItsBodyIsAwaited(Mono<String> body) {
            return body;
        }

        @ExceptionHandler(IOException.class)
        private String handle() {
            return "";
        }
    }

    static class Beans {
        @Bean
        @Blocking
        String text() {
            return "";
        }
    }

    @Blocking
    @Transactional
    static class Transactions {
        public Flux<String> rows() {
            return Flux.empty();
        }

        public Mono<ResponseEntity<Flux<String>>> entity() {
            return Mono.empty();
        }

        @Transactional(propagation = Propagation.MANDATORY)
        public CompletableFuture<String> joins() {
            return new CompletableFuture<>();
        }

        @Transactional(propagation = Propagation.NOT_SUPPORTED)
        public Flux<String> fineWithoutOne() {
            return Flux.empty();
        }

        public Mono<List<String>> fine() {
            return Mono.empty();
        }
    }

    static class Early {
        @Bean
        static Needed early() {
            return new Needed();
        }

        @Bean
        static Needed earlier() {
            return new Needed();
        }

        @Bean
        static BeanFactoryPostProcessor factoryProcessor(Needed earlier) {
            return beans -> {};
        }

        @Bean
        static Processor processor(Needed early) {
            return new Processor();
        }
    }

    static class Needed {
        @Blocking
        Mono<String> load() {
            return Mono.empty();
        }
    }

    static class Processor implements BeanPostProcessor, PriorityOrdered {
        @Override
        public int getOrder() {
            return 0;
        }
    }

    static class Hidden {
        @Bean
        @Lazy
        Object hidden() {
            return new Sealed();
        }
    }

    @RestController
    static class Unserved {
        @Blocking
        @GetMapping("/")
        Thread get() {
            return Thread.currentThread();
        }
    }
}
