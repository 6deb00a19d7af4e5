package dev.offload.detection.blockhound;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.offload.support.App;
import dev.offload.support.Docs;
import dev.offload.support.Meters;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The columns of BlockHound and the watchdog, and the manual's text. */
@Tag("blockhound")
class DetectorTableIT extends DetectorTable {

    @Override
    String expectedCall(Row row) {
        return row.blockHound();
    }

    @ParameterizedTest
    @MethodSource("rows")
    void theWatchdogNamesTheWork(Row row) {
        stallUntilMetered(row.method());
    }

    @Test
    void onlyTheWatchdogMissesACallThatEndsWithinTheThreshold() {
        long found = counts().getOrDefault("Thread#sleep in Calls#sleep", 0L);
        // An earlier test's last stall may not be metered yet. Once this one is, it is too.
        stallUntilMetered("compute");
        double stalls = stalls("sleep");

        app.get("/loop/sleep");
        stallUntilMetered("compute");

        assertThat(stalls("sleep")).isEqualTo(stalls);
        assertThat(counts()).containsEntry("Thread#sleep in Calls#sleep", found + 1);
    }

    @Test
    void theManualsTableSaysTheSame() {
        List<List<String>> expected = new ArrayList<>();
        expected.add(List.of("A single call that ends within the threshold", "sees", "sees", "misses"));
        ROWS.forEach(row -> expected.add(List.of(
                row.work().replace("`", ""), verdict(row.blockHound()), verdict(row.flightRecorder()), "sees")));

        assertThat(Docs.rows("blockhound.md", ""))
                .filteredOn(cells -> cells.contains("sees") || cells.contains("misses"))
                .isEqualTo(expected);
    }

    private static String verdict(String call) {
        return call == null ? "misses" : "sees";
    }

    /** Asks again if need be: on a starved machine a stall can rightly be put down to a pause. */
    private static void stallUntilMetered(String method) {
        double before = stalls(method);
        await().atMost(App.DEADLINE).until(() -> {
            if (stalls(method) > before) {
                return true;
            }
            app.get("/loop/" + method + "?millis=300");
            return false;
        });
    }

    private static double stalls(String method) {
        return Meters.read(app, "offload.eventloop.stalls", "culprit", "Calls#" + method);
    }
}
