package dev.offload.offloading.graphql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offload.Blocking;
import dev.offload.NonBlocking;
import dev.offload.autoconfigure.GraphQlHandlersAutoConfiguration;
import dev.offload.support.App;
import dev.offload.support.Where;
import graphql.schema.FieldCoordinates;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;
import org.springframework.beans.BeanUtils;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.ImportRuntimeHints;
import org.springframework.core.io.ClassPathResource;
import org.springframework.graphql.data.federation.EntityMapping;
import org.springframework.graphql.data.method.annotation.QueryMapping;
import org.springframework.graphql.data.method.annotation.support.AnnotatedControllerConfigurer;
import org.springframework.graphql.data.method.annotation.support.AnnotatedControllerDetectionSupport;
import org.springframework.graphql.execution.GraphQlSource;
import org.springframework.graphql.execution.RuntimeWiringConfigurer;
import org.springframework.graphql.execution.SchemaReport;
import org.springframework.stereotype.Controller;
import reactor.core.publisher.Mono;

class GraphQlWiringTest {

    static class OwnSource {
        final AtomicReference<SchemaReport> report = new AtomicReference<>();

        @Bean
        GraphQlSource source(ObjectProvider<RuntimeWiringConfigurer> configurers) {
            GraphQlSource.SchemaResourceBuilder builder = schema().inspectSchemaMappings(report::set);
            configurers.orderedStream().forEach(builder::configureRuntimeWiring);
            return builder.build();
        }
    }

    static class IncompleteSource {
        @Bean
        GraphQlSource source(AnnotatedControllerConfigurer controllers) {
            return schema().configureRuntimeWiring(controllers).build();
        }
    }

    private static GraphQlSource.SchemaResourceBuilder schema() {
        return GraphQlSource.schemaResourceBuilder().schemaResources(new ClassPathResource("schemas/library.graphqls"));
    }

    @Controller
    @Blocking
    static class Entities {
        @EntityMapping
        String plain() {
            return "";
        }

        @EntityMapping
        Mono<String> later() {
            return Mono.just(Where.now());
        }

        @NonBlocking
        @QueryMapping
        @SuppressWarnings("UnusedMethod")
        private String hidden() {
            return "";
        }
    }

    @Controller
    @Blocking
    static class AsynchronousEntities {
        @EntityMapping
        Mono<String> later() {
            return Mono.just(Where.now());
        }
    }

    @Test
    void schemaInspectionSeesTheMethodsOwnTypes() {
        try (App app = Queries.serving("library", App.nonWeb(Library.class, OwnSource.class))
                .start()) {
            SchemaReport report = app.bean(OwnSource.class).report.get();

            assertThat(report.unmappedFields())
                    .extracting(FieldCoordinates::getFieldName)
                    .containsExactly("unmapped");
            assertThat(report.skippedTypes()).isEmpty();
            assertThat(report.unmappedRegistrations()).isEmpty();
        }
    }

    @Test
    void sourceThatLeavesOurWiringOutIsRefused() {
        assertThatThrownBy(() -> Queries.serving("library", App.nonWeb(Library.class, IncompleteSource.class))
                        .start())
                .hasMessageContainingAll("Library#plain", "Library#listed", "Pass every RuntimeWiringConfigurer");
    }

    @Test
    void plainEntityMappingAndPrivateMappingBesideAProxyAreRefused() {
        assertThatThrownBy(() -> App.nonWeb(Entities.class).start())
                .hasMessageContainingAll("Entities#plain: an @EntityMapping", "Entities#hidden: it is private")
                .hasMessageNotContaining("#later");
    }

    @Test
    void classCoversAnAsynchronousEntityMapping() {
        try (App app = App.nonWeb(AsynchronousEntities.class).start()) {
            assertThat(app.bean(AsynchronousEntities.class).later().block(App.DEADLINE))
                    .startsWith("offload-default/");
        }
    }

    @Test
    void reflectionHasItsHint() {
        RuntimeHints hints = new RuntimeHints();
        for (Class<? extends RuntimeHintsRegistrar> registrar : GraphQlHandlersAutoConfiguration.class
                .getAnnotation(ImportRuntimeHints.class)
                .value()) {
            BeanUtils.instantiateClass(registrar).registerHints(hints, null);
        }

        assertThat(hints.reflection()
                        .getTypeHint(AnnotatedControllerDetectionSupport.class)
                        .methods())
                .extracting(hint -> hint.getName() + " " + hint.getMode())
                .containsExactly("detectHandlerMethods INVOKE");
    }
}
