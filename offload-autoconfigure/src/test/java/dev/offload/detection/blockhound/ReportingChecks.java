package dev.offload.detection.blockhound;

import static dev.offload.detection.blockhound.Checks.check;
import static dev.offload.detection.blockhound.Checks.dev;
import static dev.offload.detection.blockhound.Checks.findings;
import static dev.offload.detection.blockhound.Checks.log;
import static dev.offload.detection.blockhound.Checks.report;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import com.jayway.jsonpath.DocumentContext;
import com.jayway.jsonpath.JsonPath;
import dev.offload.metrics.BlockHoundMeters;
import dev.offload.support.App;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.slf4j.LoggerFactory;

/** What becomes of a finding in report mode. */
final class ReportingChecks {

    private ReportingChecks() {}

    static void run() {
        try (App app = dev().start()) {
            check("a finding is logged once with its fix, and counted each time", () -> {
                for (int i = 0; i < 20; i++) {
                    assertThat(app.get("/loop/sleep").statusCode()).isEqualTo(200);
                }
                await().untilAsserted(
                                () -> assertThat(app.get("/actuator/prometheus").body())
                                        .contains(
                                                "offload_blockhound_findings_total{call=\"Thread#sleep\",culprit=\"Calls#sleep\"} 20"));
                assertThat(log())
                        .containsOnlyOnce("Blocking call")
                        .containsPattern("Blocking call Thread#sleep on reactor-http-\\S+ in Calls#sleep"
                                + " \\(Calls.java:\\d+\\)")
                        .contains("@Blocking", "add com.example.hound.Calls#sleep to offload.blockhound.allow")
                        .containsPattern("allow.\n\tat java.lang.Thread.sleep")
                        .contains("\tat com.example.hound.Handlers.onLoop");
                assertThat(report(app).findings()).singleElement().satisfies(finding -> {
                    assertThat(finding.count()).isEqualTo(20);
                    assertThat(finding.location()).matches("Calls.java:\\d+");
                    assertThat(finding.stack())
                            .anyMatch(line -> line.contains("Calls.sleep"))
                            .noneMatch(line -> line.contains("io.netty."));
                });
            });
            check("the endpoint lists it", () -> {
                DocumentContext json =
                        JsonPath.parse(app.get("/actuator/offload").body());
                assertThat(json.read("$.blockhound.active", Boolean.class)).isTrue();
                assertThat(json.read("$.blockhound.mode", String.class)).isEqualTo("report");
                assertThat(json.<Map<String, Object>>read("$.blockhound.findings[0]"))
                        .containsEntry("call", "Thread#sleep")
                        .containsEntry("culprit", "Calls#sleep")
                        .containsEntry("count", 20)
                        .containsKeys("location", "stack");
            });
            check("a registry that is bound late, or twice, gets the exact count", () -> {
                SimpleMeterRegistry late = new SimpleMeterRegistry();
                app.bean(BlockHoundMeters.class).bindTo(late);
                app.bean(BlockHoundMeters.class).bindTo(late);
                SimpleMeterRegistry last = new SimpleMeterRegistry();
                app.bean(BlockHoundMeters.class).bindTo(last);
                await().until(() -> !last.getMeters().isEmpty());
                assertThat(late.get("offload.blockhound.findings").counter().count())
                        .isEqualTo(20);
            });
            check("a lambda on a parallel thread is named after its method", () -> {
                assertThat(app.get("/delayed").body()).startsWith("parallel-");
                assertThat(findings(app)).contains("LockSupport#parkNanos in Handlers#delayed");
            });
            check("a call through a method reference keeps its own name", () -> {
                app.get("/loop/joinByReference");
                assertThat(findings(app)).contains("CompletableFuture#join in Calls#joinByReference");
            });
            check("the built-in allowances hide none of the application's own blocking", () -> {
                app.get("/lazy-bean");
                app.get("/loop/staticInitialiser");
                app.get("/loop/strongRandom");
                assertThat(findings(app))
                        .contains(
                                "Thread#sleep in SlowBean#<init>",
                                "LockSupport#parkNanos in Constants#<clinit>",
                                "SecureRandom#nextBytes in Calls#strongRandom");
            });
            check("a log appender that hangs holds up no request", () -> hangingAppender(app));
        }
        check("an allowed method covers the calls and the lambdas inside it, and nothing else", () -> {
            String allow = "com.example.hound.Handlers#onLoop, com.example.hound.Handlers#delayed,"
                    + " com.example.hound.Handlers.SlowBean#<init>";
            try (App app = dev().properties("offload.blockhound.allow=" + allow).start()) {
                app.get("/loop/sleep");
                app.get("/delayed");
                app.get("/lazy-bean");
                app.get("/swallowed");
                assertThat(findings(app)).containsExactly("Thread#sleep in Handlers#swallowed");
            }
        });
    }

    private static void hangingAppender(App app) {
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
            await().until(entered::isDone);
            assertThat(app.get("/loop/futureGet").statusCode()).isEqualTo(200);
            assertThat(findings(app)).contains("FutureTask#get in Calls#futureGet");
        } finally {
            release.complete(null);
            logger.detachAppender(appender);
        }
    }
}
