package dev.offload.detection.blockhound;

import static dev.offload.detection.blockhound.Checks.blockOnParallel;
import static dev.offload.detection.blockhound.Checks.check;
import static dev.offload.detection.blockhound.Checks.dev;
import static dev.offload.detection.blockhound.Checks.findings;
import static dev.offload.detection.blockhound.Checks.log;
import static dev.offload.detection.blockhound.Checks.report;
import static dev.offload.detection.blockhound.Checks.small;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.example.hound.Integrations;
import dev.offload.support.App;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import org.springframework.context.ConfigurableApplicationContext;
import reactor.blockhound.BlockHound;
import reactor.blockhound.BlockingOperationError;

/** Fail mode, and several contexts around one installation. */
final class ContextChecks {

    private static final String FAIL = "offload.blockhound.mode=fail";

    private ContextChecks() {}

    static void run() {
        try (App app = dev().properties(FAIL).start()) {
            check("fail mode fails the request, with a stack that starts at the call", () -> {
                assertThat(app.get("/loop/sleep").statusCode()).isEqualTo(500);
                await().untilAsserted(() -> assertThat(log()).contains("BlockingOperationError"));
                assertThatThrownBy(Checks::blockOnParallel)
                        .cause()
                        .satisfies(error -> assertThat(error.getStackTrace()[0].getMethodName())
                                .isEqualTo("park"));
            });
            check("a finding that the application swallows is still logged and counted", () -> {
                assertThat(app.get("/swallowed").body()).isEqualTo("IllegalStateException");
                await().untilAsserted(
                                () -> assertThat(app.get("/actuator/prometheus").body())
                                        .contains("culprit=\"Handlers#swallowed\"} 1"));
                assertThat(log()).contains("in Handlers#swallowed");
            });
        }
        check("every live context gets a finding, and it is logged once", () -> {
            try (ConfigurableApplicationContext first = small().run();
                    ConfigurableApplicationContext second = small().run()) {
                blockOnParallel();
                assertThat(findings(first)).hasSize(1).isEqualTo(findings(second));
            }
            assertThat(log()).containsOnlyOnce("Blocking call");
        });
        check("the strictest mode wins for as long as its context lives", () -> {
            try (ConfigurableApplicationContext lenient = small().run()) {
                try (ConfigurableApplicationContext strict = small(FAIL).run()) {
                    assertThat(List.of(report(lenient), report(strict)))
                            .extracting(Report::mode)
                            .containsOnly("fail");
                    assertThatThrownBy(Checks::blockOnParallel).hasRootCauseInstanceOf(BlockingOperationError.class);
                }
                blockOnParallel();
                assertThat(report(lenient).mode()).isEqualTo("report");
            }
        });
        check("one context's allowance does not blind another", () -> {
            try (ConfigurableApplicationContext allowing = small(
                                    FAIL, "offload.blockhound.allow=com.example.hound.Parking#park")
                            .run();
                    ConfigurableApplicationContext other = small().run()) {
                blockOnParallel();
                assertThat(findings(allowing)).isEmpty();
                assertThat(findings(other)).hasSize(1);
            }
        });
        check("an integration bean that comes after the installation is said to have no effect", () -> {
            try (ConfigurableApplicationContext late =
                    small().sources(Integrations.class).run()) {
                assertThat(report(late).notes()).singleElement().asString().contains("[houseRules]", "no effect");
                assertThat(log()).contains(report(late).notes());
            }
        });
        check("twenty restarts leave no thread, detector or class loader behind", ContextChecks::restarts);
    }

    /** Leaves the JVM throwing on every blocking call. */
    static void runLast() {
        check("an install() after ours makes calls throw, and says what it lost", () -> {
            try (ConfigurableApplicationContext context = small().run()) {
                blockOnParallel();
                BlockHound.builder().install();
                assertThat(log()).contains("called BlockHound's install() after Offload");
                assertThatThrownBy(Checks::blockOnParallel).hasCauseInstanceOf(BlockingOperationError.class);
                assertThat(report(context).findings().get(0).count()).isEqualTo(2);
            }
            assertThatThrownBy(Checks::blockOnParallel).hasCauseInstanceOf(BlockingOperationError.class);
        });
    }

    private static void restarts() {
        List<WeakReference<Object>> remains = new ArrayList<>();
        for (int i = 0; i < 20; i++) {
            remains.addAll(restart());
        }
        // Spring Boot keeps the last context that it started.
        small().run().close();
        assertThat(Thread.getAllStackTraces().keySet())
                .noneMatch(thread -> thread.getName().equals("offload-blockhound"));
        await().untilAsserted(() -> {
            System.gc();
            assertThat(remains).allMatch(reference -> reference.get() == null);
        });
    }

    /** As DevTools does it: under a class loader that is then thrown away. */
    private static List<WeakReference<Object>> restart() {
        ClassLoader base = Thread.currentThread().getContextClassLoader();
        ClassLoader restart = new URLClassLoader(new URL[0], base);
        Thread.currentThread().setContextClassLoader(restart);
        try (ConfigurableApplicationContext context = small().run()) {
            blockOnParallel();
            assertThat(findings(context)).hasSize(1);
            return List.of(
                    new WeakReference<>(restart), new WeakReference<>(context.getBean(BlockingCallDetector.class)));
        } finally {
            Thread.currentThread().setContextClassLoader(base);
        }
    }
}
