package dev.offload.watchdog;

import static org.awaitility.Awaitility.await;

import dev.offload.support.App;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.awaitility.core.ConditionFactory;
import org.springframework.util.ClassUtils;

/** Waits for what a watchdog reports. */
final class Stalls {

    private Stalls() {}

    /** Given the tests' class path, Boot 3 would choose Tomcat, and set up half of tracing. */
    static App.Builder onNetty(Class<?>... components) {
        String netty =
                "org.springframework.boot.autoconfigure.web.reactive.ReactiveWebServerFactoryConfiguration$EmbeddedNetty";
        App.Builder app = App.webFlux(components);
        return ClassUtils.isPresent(netty, null)
                ? app.with(App.Feature.TRACING).properties("spring.main.sources=" + netty)
                : app;
    }

    static ConditionFactory eventually() {
        return await().atMost(App.DEADLINE).pollInterval(Duration.ofMillis(20));
    }

    static WatchdogReport.InProgress inProgress(Watchdog watchdog, String culprit, String cause) {
        return eventually()
                .until(
                        () -> watchdog.report().inProgress().stream()
                                .filter(stall -> stall.culprit().equals(culprit)
                                        && stall.cause().equals(cause))
                                .findFirst(),
                        Optional::isPresent)
                .orElseThrow();
    }

    static WatchdogReport.Stalls ended(Watchdog watchdog, String culprit, String cause) {
        WatchdogReport report = eventually()
                .until(watchdog::report, r -> find(r, culprit, cause).isPresent());
        return find(report, culprit, cause).orElseThrow();
    }

    static List<Thread> threadsNamed(String prefix) {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().startsWith(prefix))
                .toList();
    }

    static Optional<WatchdogReport.Stalls> find(WatchdogReport report, String culprit, String cause) {
        return report.stalls().stream()
                .filter(stalls ->
                        stalls.culprit().equals(culprit) && stalls.cause().equals(cause))
                .findFirst();
    }
}
