package com.example.orders;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.io.ClassPathResource;
import org.springframework.core.io.buffer.DataBufferUtils;
import org.springframework.core.io.buffer.DefaultDataBufferFactory;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.test.context.TestPropertySource;
import org.springframework.test.context.junit.jupiter.SpringJUnitConfig;
import org.springframework.test.web.reactive.server.WebTestClient;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** What fails a test, in a JVM with no flag and an application with no settings. */
class GateIT {

    private static Outcomes outcomes;

    @BeforeAll
    static void runExamples() {
        outcomes = Outcomes.of(Examples.class);
    }

    @Test
    void failureGivesTheHandlerTheLineAndTheFix() {
        assertThat(outcomes.assertBlockedBy("place", "OrderController#place.\n"))
                .contains("Thread#sleep", "Stock#reserve (Stock.java:10)", "@Blocking", "@AllowBlocking");
    }

    @Test
    void everyTestThatMakesTheSameCallFails() {
        outcomes.assertBlockedBy("place", "OrderController#place.\n");
        outcomes.assertBlockedBy("placeAgain", "OrderController#place.\n");
    }

    @Test
    void eachHandlerIsReportedOnceThoughTheyShareAHelper() {
        assertThat(outcomes.assertBlockedBy("several", "OrderController#place, OrderController#cancel.\n")
                        .lines())
                .filteredOn(line -> line.startsWith("Blocking call"))
                .hasSize(2);
    }

    @Test
    void blockThatReactorRefusesFailsThoughTheHandlerCatchesTheException() {
        assertThat(outcomes.assertBlockedBy("refused", "OrderController#refused.\n"))
                .contains("block()", "(OrderController.java:");
        outcomes.assertPassed("invalid");
    }

    @Test
    void queryToAnInMemoryDatabaseFails() {
        assertThat(outcomes.assertBlockedBy("count", "OrderController#count.\n"))
                .contains("#getConnection");
    }

    @Test
    void queryThroughAMethodReferenceFails() {
        assertThat(outcomes.assertBlockedBy("reference", "OrderController#reference.\n"))
                .contains("#getConnection", "add OrderController#reference to offload.blockhound.allow");
    }

    @Test
    void readThroughAMethodReferenceOrALazyStreamFails() {
        outcomes.assertBlockedBy("resource", "OrderController#resource.\n");
        outcomes.assertBlockedBy("lines", "OrderController#lines.\n");
    }

    @Test
    void offloadedHandlerLoggingAndClassLoadingPass() {
        outcomes.assertPassed("offloaded", "log", "load", "firstUse");
    }

    @Test
    void blockingWithNoApplicationCodeOnTheStackPasses() {
        outcomes.assertPassed("library");
    }

    @Test
    void requestWithNoServerIsChecked() {
        outcomes.assertBlockedBy("boundToContext", "OrderController#place.\n");
        outcomes.assertPassed("offloadedAndBoundToContext");
    }

    @Test
    void bindToControllerLosesTheAnnotation() {
        outcomes.assertBlockedBy("boundToController", "OrderController#offloaded.\n");
    }

    @Test
    void testThatFailsByItselfKeepsItsFailureAndGainsTheGates() {
        assertThat(outcomes.failure("broken")).hasMessage("Broken");
        assertThat(outcomes.failure("broken").getSuppressed())
                .singleElement()
                .asString()
                .contains("OrderController#place");
    }

    @Test
    void testThatDirtiesItsContextIsChecked() {
        outcomes.assertBlockedBy("dirty", "OrderController#place.\n");
    }

    static class Examples extends ServerExamples {

        @Autowired
        ApplicationContext context;

        @Test
        void place() {
            get("/place");
        }

        @Test
        void placeAgain() {
            get("/place");
        }

        @Test
        void several() {
            get("/place");
            get("/cancel");
            get("/place");
        }

        @Test
        void refused() {
            get("/refused");
        }

        @Test
        void invalid() {
            get("/invalid");
        }

        @Test
        void count() {
            get("/count");
        }

        @Test
        void reference() {
            get("/reference");
        }

        @Test
        void resource() {
            get("/resource");
        }

        @Test
        void lines() {
            get("/lines");
        }

        @Test
        void firstUse() {
            get("/first-use");
        }

        @Test
        void offloaded() {
            get("/offloaded");
        }

        @Test
        void log() {
            get("/log");
        }

        @Test
        void load() {
            get("/load");
        }

        @Test
        void library() {
            DataBufferUtils.readInputStream(
                            new ClassPathResource("application.properties")::getInputStream,
                            DefaultDataBufferFactory.sharedInstance,
                            1024)
                    .subscribeOn(Schedulers.parallel())
                    .blockLast();
        }

        @Test
        void boundToContext() {
            get(WebTestClient.bindToApplicationContext(context).configureClient(), "/place");
        }

        @Test
        void offloadedAndBoundToContext() {
            get(WebTestClient.bindToApplicationContext(context).configureClient(), "/offloaded");
        }

        @Test
        void boundToController() {
            get(WebTestClient.bindToController(new OrderController(null)).configureClient(), "/offloaded");
        }

        @Test
        void broken() {
            get("/place");
            throw new AssertionError("Broken");
        }

        @Test
        @DirtiesContext
        void dirty() {
            get("/place");
        }
    }

    @Test
    void beforeEachAndAfterEachArePartOfTheTest() {
        Outcomes.of(LifecycleExamples.class)
                .assertBlockedBy("empty", "OrderController#place, OrderController#cancel.\n");
    }

    static class LifecycleExamples extends ServerExamples {

        @BeforeEach
        void place() {
            get("/place");
        }

        @Test
        void empty() {}

        @AfterEach
        void cancel() {
            get("/cancel");
        }
    }

    @Test
    void gateNeedsNeitherTheDetectorSwitchedOnNorAMode() {
        Outcomes.of(SwitchedOffExamples.class).assertBlockedBy("place", "OrderController#place.\n");
    }

    @TestPropertySource(properties = {"offload.blockhound.enabled=false", "offload.blockhound.mode=fail"})
    static class SwitchedOffExamples extends ServerExamples {

        @Test
        void place() {
            get("/place");
        }
    }

    @Test
    void springTestWithoutBootIsCheckedAndNamesTheMethodForWantOfAHandler() {
        Outcomes.of(PlainSpringExamples.class).assertBlockedBy("reserve", "Stock#reserve (Stock.java:10).\n");
    }

    @SpringJUnitConfig
    static class PlainSpringExamples {

        @Configuration
        static class Empty {}

        @Test
        void reserve() {
            Mono.fromCallable(Stock::reserve).subscribeOn(Schedulers.parallel()).block();
        }
    }
}
