package dev.offload.detection.blockhound;

import static dev.offload.detection.blockhound.Contexts.report;
import static dev.offload.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.example.hound.Shop;
import com.zaxxer.hikari.HikariDataSource;
import dev.offload.detection.findings.DetectedCall;
import dev.offload.detection.findings.Finding;
import dev.offload.support.App;
import dev.offload.support.App.Feature;
import dev.offload.support.Meters;
import java.time.Instant;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

/** What holds whichever detector runs. */
@ExtendWith(OutputCaptureExtension.class)
abstract class FindingsContract {

    App app;

    /** The endpoint's name for the detector that this JVM must choose. */
    abstract String detector();

    void startShop(String... properties) {
        app = Contexts.serving(Shop.class)
                .with(Feature.JDBC)
                .properties(properties)
                .start();
        assertThat(report(app).detector()).isEqualTo(detector());
    }

    void get(String... paths) {
        for (String path : paths) {
            assertThat(app.get(path).statusCode()).as(path).isEqualTo(200);
        }
    }

    @AfterEach
    void stop() {
        if (app != null) {
            app.close();
        }
    }

    @Test
    void theFirstRequestsCallIsLoggedAndMeteredUnasked(CapturedOutput output) {
        startShop();

        get("/place");

        Meters.await(app, 1, "offload.blockhound.findings", "culprit", "Stock#reserve");
        eventually(() -> assertThat(output)
                .containsPattern(
                        "Blocking call LockSupport#parkNanos on reactor-http-.*Stock#reserve \\(Shop.java:\\d+")
                .contains(") for Shop#place."));
    }

    @Test
    void threeHandlersThatShareAHelperAreThreeFindings() {
        startShop();

        get("/place", "/amend", "/amend", "/repeat", "/browse");

        assertThat(report(app).findings())
                .extracting(Finding::handler, Finding::culprit, Finding::count)
                .containsExactlyInAnyOrder(
                        tuple("Shop#place", "Stock#reserve", 1L),
                        tuple("Shop#amend", "Stock#reserve", 2L),
                        tuple("Shop#repeat", "Stock#reserve", 1L));
    }

    @Test
    void deferredWorkBelongsToTheHandlerOfItsRequestAndAFiltersDoesNot() {
        startShop();

        get("/preorder", "/browse", "/backorder", "/browse?audit");

        assertThat(report(app).findings())
                .extracting(Finding::handler)
                .hasSize(3)
                .contains("Shop#preorder", "Shop#backorder")
                .doesNotContain("Shop#browse");
    }

    @Test
    void aDeepStackStillShowsItsHandler() {
        // Without automatic propagation, only the stack can tell.
        startShop("spring.reactor.context-propagation=limited");

        get("/deep");

        assertThat(report(app).findings()).extracting(Finding::handler).containsExactly("Shop#deep");
    }

    @Test
    void takingAConnectionToInMemoryH2IsAFindingAndThePoolKeepsItsType() {
        startShop();
        get("/count-offloaded");
        assertThat(report(app).findings()).isEmpty();

        get("/count");

        assertThat(report(app).findings())
                .extracting(Finding::call, Finding::handler)
                .containsExactly(tuple("HikariDataSource#getConnection", "Shop#count"));
        assertThat(app.bean(DataSource.class)).isExactlyInstanceOf(HikariDataSource.class);
    }

    @Test
    void aHandlerIsAllowedByItsPrintedNameWithTheWorkThatItDefers() {
        startShop("offload.blockhound.allow=Shop#place,Shop#preorder,Stock#reserveAtDepth");

        get("/place", "/amend", "/preorder", "/backorder", "/deep");

        assertThat(report(app).findings())
                .extracting(Finding::handler)
                .containsExactlyInAnyOrder("Shop#amend", "Shop#backorder");
    }

    @Test
    void afterAFlushAListenerHasEachCallOnce() {
        startShop("offload.blockhound.allow=Shop#amend");
        BlockingCallDetector detector = app.bean(BlockingCallDetector.class);
        Queue<DetectedCall> calls = new ConcurrentLinkedQueue<>();
        detector.addListener(calls::add);
        Instant start = Instant.now();

        for (int made = 1; made <= 20; made++) {
            get("/place", "/amend");
            detector.flush();
            assertThat(calls).hasSize(made);
        }

        assertThat(calls).allSatisfy(call -> {
            assertThat(call.call()).isEqualTo("LockSupport#parkNanos");
            assertThat(call.thread()).startsWith("reactor-http-");
            assertThat(call.culprit().handler()).isEqualTo("Shop#place");
            assertThat(call.time())
                    .isBetween(start.minusSeconds(1), Instant.now().plusSeconds(1));
            assertThat(call.lockWait()).isFalse();
            assertThat(call.warning()).contains("Shop#place", "Shop.java:", "@Blocking");
        });
    }
}
