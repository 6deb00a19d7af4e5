package dev.offload.offloading.graphql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.Blocking;
import dev.offload.support.App;
import dev.offload.support.Where;
import graphql.schema.DataFetcherFactories;
import graphql.schema.GraphQLFieldDefinition;
import graphql.schema.idl.SchemaDirectiveWiring;
import graphql.schema.idl.SchemaDirectiveWiringEnvironment;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.springframework.context.annotation.Bean;
import org.springframework.graphql.data.method.annotation.QueryMapping;
import org.springframework.graphql.data.method.annotation.SchemaMapping;
import org.springframework.graphql.execution.RuntimeWiringConfigurer;
import org.springframework.stereotype.Controller;

class SchemaShapesIT {
    @Test
    void directiveSeesAPlainMethodsValueAndEachOverloadHasItsOwnAnnotation() {
        try (App app = Queries.serving("pets", App.webFlux(Pets.class)).start()) {
            var response = Queries.query(app, "{ name cat { label } van { label } }", "r-1")
                    .block(App.DEADLINE);

            assertThat(response.field("name").<String>getValue())
                    .isEqualTo(Where.on("default").toUpperCase(Locale.ROOT));
            assertThat(response.field("cat.label").<String>getValue()).isEqualTo(Where.on("default"));
            assertThat(response.field("van.label").<String>getValue()).isEqualTo(Where.on("jdbc"));
        }
    }

    record Pet() {}

    record Car() {}

    @Controller
    static class Pets {
        @Bean
        static RuntimeWiringConfigurer upper() {
            return wiring -> wiring.directive("upper", new SchemaDirectiveWiring() {
                @Override
                public GraphQLFieldDefinition onField(SchemaDirectiveWiringEnvironment<GraphQLFieldDefinition> field) {
                    return field.setFieldDataFetcher(DataFetcherFactories.wrapDataFetcher(
                            field.getFieldDataFetcher(),
                            (environment, value) ->
                                    value instanceof String text ? text.toUpperCase(Locale.ROOT) : value));
                }
            });
        }

        @Blocking
        @QueryMapping
        String name() {
            return Where.now();
        }

        @QueryMapping
        Pet cat() {
            return new Pet();
        }

        @QueryMapping
        Car van() {
            return new Car();
        }

        @Blocking
        @SchemaMapping
        String label(Pet pet) {
            return Where.now();
        }

        @Blocking("jdbc")
        @SchemaMapping
        String label(Car car) {
            return Where.now();
        }
    }
}
