package dev.offload.detection.blockhound;

import static dev.offload.detection.blockhound.Contexts.dev;
import static dev.offload.detection.blockhound.Contexts.findings;
import static dev.offload.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import com.jayway.jsonpath.DocumentContext;
import com.jayway.jsonpath.JsonPath;
import dev.offload.support.App;
import dev.offload.support.Meters;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.slf4j.LoggerFactory;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

/** What becomes of a blocking call in a request. */
@Tag("blockhound")
@ExtendWith(OutputCaptureExtension.class)
class ReportingIT {

    private App app;

    @AfterEach
    void stop() {
        app.close();
    }

    @Test
    void aFindingIsLoggedOnceWithItsFixAndCountedEachTime(CapturedOutput output) {
        app = dev().start();

        sleepOnLoop(20);

        eventually(() -> assertThat(app.get("/actuator/prometheus").body())
                .contains("offload_blockhound_findings_total{call=\"Thread#sleep\",culprit=\"Calls#sleep\"} 20"));
        assertThat(output)
                .containsOnlyOnce("Blocking call")
                .containsPattern("Blocking call Thread#sleep on reactor-http-\\S+ in Calls#sleep \\(Calls.java:\\d+\\)")
                .contains("@Blocking", "add com.example.hound.Calls#sleep to offload.blockhound.allow")
                .containsPattern("allow.\n\tat java.lang.Thread.sleep")
                .contains("\tat com.example.hound.Handlers.onLoop");
    }

    @Test
    void theEndpointListsAFinding() {
        app = dev().start();

        sleepOnLoop(3);

        DocumentContext json = JsonPath.parse(app.get("/actuator/offload").body());
        assertThat(json.read("$.blockhound.active", Boolean.class)).isTrue();
        assertThat(json.read("$.blockhound.mode", String.class)).isEqualTo("report");
        assertThat(json.<List<String>>read("$.blockhound.notes")).isEmpty();
        assertThat(json.<List<Map<String, Object>>>read("$.blockhound.findings"))
                .hasSize(1);
        assertThat(json.<Map<String, Object>>read("$.blockhound.findings[0]"))
                .containsOnlyKeys("call", "handler", "culprit", "count", "location", "stack")
                .containsEntry("call", "Thread#sleep")
                .containsEntry("handler", "Handlers#onLoop")
                .containsEntry("culprit", "Calls#sleep")
                .containsEntry("count", 3);
        assertThat(json.read("$.blockhound.findings[0].location", String.class)).matches("Calls.java:\\d+");
        assertThat(json.<List<String>>read("$.blockhound.findings[0].stack"))
                .anyMatch(line -> line.contains("Calls.sleep"))
                .noneMatch(line -> line.contains("io.netty."));
    }

    @Test
    void aLambdaOnAParallelThreadIsNamedAfterItsMethod() {
        app = dev().start();

        assertThat(app.get("/delayed").body()).startsWith("parallel-");

        assertThat(findings(app)).contains("LockSupport#parkNanos in Handlers#delayed");
    }

    @Test
    void aCallThroughAMethodReferenceKeepsItsOwnName() {
        app = dev().start();

        app.get("/loop/joinByReference");

        assertThat(findings(app)).contains("CompletableFuture#join in Calls#joinByReference");
    }

    @Test
    void theBuiltInAllowancesHideNoneOfTheApplicationsOwnBlocking() {
        app = dev().start();

        List.of("/lazy-bean", "/loop/staticInitialiser", "/loop/strongRandom").forEach(app::get);

        assertThat(findings(app))
                .contains(
                        "Thread#sleep in SlowBean#<init>",
                        "LockSupport#parkNanos in Constants#<clinit>",
                        "SecureRandom#nextBytes in Calls#strongRandom");
    }

    @Test
    void anAllowedMethodCoversTheCallsAndLambdasInsideItAndNothingElse() {
        app = dev().properties("offload.blockhound.allow=com.example.hound.Handlers#onLoop,"
                        + " com.example.hound.Handlers#delayed, com.example.hound.Handlers.SlowBean#<init>")
                .start();

        List.of("/loop/sleep", "/delayed", "/lazy-bean", "/swallowed").forEach(app::get);

        assertThat(findings(app)).containsExactly("Thread#sleep in Handlers#swallowed");
    }

    @Test
    void failModeFailsTheRequest(CapturedOutput output) {
        app = dev().properties("offload.blockhound.mode=fail").start();

        assertThat(app.get("/loop/sleep").statusCode()).isEqualTo(500);

        eventually(() -> assertThat(output).contains("BlockingOperationError"));
    }

    @Test
    void aFailureThatTheApplicationSwallowsIsStillLoggedAndCounted(CapturedOutput output) {
        app = dev().properties("offload.blockhound.mode=fail").start();

        assertThat(app.get("/swallowed").body()).isEqualTo("IllegalStateException");

        Meters.await(app, 1, "offload.blockhound.findings", "culprit", "Handlers#swallowed");
        assertThat(output).contains("in Handlers#swallowed");
    }

    @Test
    void anAppenderThatHangsHoldsUpNoRequest() {
        app = dev().start();
        CompletableFuture<Void> entered = new CompletableFuture<>();
        CompletableFuture<Void> release = new CompletableFuture<>();
        AppenderBase<ILoggingEvent> appender = new AppenderBase<>() {
            @Override
            protected void append(ILoggingEvent event) {
                if (event.getMessage().contains("Calls#fileStream")) {
                    entered.complete(null);
                    release.join();
                }
            }
        };
        appender.start();
        Logger logger = (Logger) LoggerFactory.getLogger("dev.offload.detection.blockhound");
        logger.addAppender(appender);
        try {
            assertThat(app.get("/loop/fileStream").statusCode()).isEqualTo(200);
            await().atMost(App.DEADLINE).until(entered::isDone);
            assertThat(app.get("/loop/futureGet").statusCode()).isEqualTo(200);
            assertThat(findings(app)).contains("FutureTask#get in Calls#futureGet");
        } finally {
            release.complete(null);
            logger.detachAppender(appender);
        }
    }

    private void sleepOnLoop(int times) {
        for (int i = 0; i < times; i++) {
            assertThat(app.get("/loop/sleep").statusCode()).isEqualTo(200);
        }
    }
}
