package dev.offload.detection.reactor;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.refused.Refused;
import dev.offload.detection.watchdog.WatchdogLog;
import dev.offload.support.App;
import java.net.http.HttpResponse;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Lazy initialisation is on, as the harder case. */
class BlockErrorTest {

    private static final String REFUSED = "Reactor refused to block in ";

    private static App app;
    private static WatchdogLog log;

    @BeforeAll
    static void start() {
        app = App.webFlux(Refused.class, Refused.Handled.class, Refused.Routes.class, Refused.Filter.class)
                .properties("spring.main.lazy-initialization=true")
                .start();
        log = new WatchdogLog();
    }

    @AfterAll
    static void stop() {
        log.close();
        app.close();
    }

    @Test
    void warningGivesTheLineReactorsMessageTheFixAndTheStack() {
        assertThat(app.get("/direct").statusCode()).isEqualTo(500);

        assertThat(log.await(REFUSED + "Refused#direct"))
                .startsWith("WARN " + REFUSED + "Refused#direct (Refused.java:")
                .contains("are blocking, which is not supported in thread reactor-http-", "flatMap", "@Blocking")
                .containsSubsequence(
                        "\tat reactor.core.publisher.Mono.block(", "\tat com.example.refused.Refused.direct(");
    }

    @ParameterizedTest
    @CsvSource({
        "/optional, Refused#optional",
        "/iterable, Refused#iterable",
        "/later, Refused#later",
        "/callable, Refused#callable",
        "/future, Refused#future",
        "/wrapped, Refused#wrapped",
        "/route, Routes#prices",
        "/filter, Filter#filter"
    })
    void eachWayToBlockIsNamed(String path, String culprit) {
        assertThat(app.get(path).statusCode()).isEqualTo(500);

        assertThat(log.await(culprit + " (Refused.java:")).startsWith("WARN " + REFUSED);
    }

    @ParameterizedTest
    @CsvSource({"/handled, 502, IllegalStateException, Handled#get", "/swallowed, 200, fallback, Refused#swallowed"})
    void errorThatTheApplicationHandlesIsNamedAndItsResponseStays(
            String path, int status, String body, String culprit) {
        HttpResponse<String> response = app.get(path);

        assertThat(response.statusCode()).isEqualTo(status);
        assertThat(response.body()).isEqualTo(body);
        assertThat(log.await(culprit + " (Refused.java:")).startsWith("WARN " + REFUSED);
    }

    @Test
    void eachHandlerAndLineGetsOneWarningAndAQuotedMessageNone() {
        for (int i = 0; i < 3; i++) {
            app.get("/first");
            app.get("/second");
            app.get("/repeated");
        }
        app.get("/quoted");

        // Warnings are written in order.
        app.get("/last");
        log.await(" for Refused#last");
        assertThat(log.containing(" for Refused#first"))
                .singleElement()
                .asString()
                .contains("Refused#price");
        assertThat(log.containing(" for Refused#second")).hasSize(1);
        assertThat(log.containing("Refused#repeated")).hasSize(1);
        assertThat(log.containing("The partner said")).isEmpty();
    }
}
