package dev.offload.detection.watchdog;

import static org.awaitility.Awaitility.await;

import dev.offload.support.App;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.awaitility.core.ConditionFactory;

/** Waits for what a watchdog reports. */
final class Stalls {

    private Stalls() {}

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
