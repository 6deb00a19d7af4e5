package dev.offload.detection.blockhound;

import static dev.offload.detection.blockhound.Contexts.report;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.hound.CleanService;
import dev.offload.support.App;
import dev.offload.support.App.Feature;
import java.net.http.HttpRequest.BodyPublishers;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Has a JVM to itself, as most of the frameworks' blocking happens on first use. */
@Tag("blockhound")
class CleanServiceIT {

    private static final int CLIENTS = 8;
    private static final int ROUNDS = 3;

    @Test
    void aCleanServiceHasNoFindings() throws Exception {
        assertNoFindings("blockhound");
    }

    static void assertNoFindings(String detector, String... properties) throws Exception {
        ExecutorService clients = Executors.newFixedThreadPool(CLIENTS);
        try (App app = Contexts.serving(CleanService.class)
                .with(Feature.SECURITY)
                .properties(
                        "offload.schedulers.narrow.max-concurrency=1",
                        "offload.schedulers.narrow.queue-capacity=10",
                        "offload.schedulers.narrow.max-queue-wait=5ms",
                        "spring.security.user.password={noop}secret",
                        "management.tracing.sampling.probability=1")
                .properties(properties)
                .start()) {
            Callable<Void> round = () -> useEverything(app);
            for (Future<Void> done : clients.invokeAll(Collections.nCopies(CLIENTS * ROUNDS, round))) {
                done.get();
            }
            assertThat(report(app).detector()).isEqualTo(detector);
            assertThat(report(app).findings()).isEmpty();
        } finally {
            clients.shutdown();
        }
    }

    private static Void useEverything(App app) {
        String user = "Basic " + Base64.getEncoder().encodeToString("user:secret".getBytes(UTF_8));
        assertThat(post(app, "/orders", "{\"item\":\"tea\"}")).isEqualTo(200);
        assertThat(post(app, "/orders", "{\"item\":\"\",\"email\":\"none\"}")).isEqualTo(400);
        assertThat(post(app, "/orders", "{")).isEqualTo(400);
        assertThat(app.get("/me", "Authorization", user).body()).isEqualTo("user");
        assertThat(app.get("/me").statusCode()).isEqualTo(401);
        assertThat(app.get("/me", "Accept", "text/html").statusCode()).isEqualTo(302);
        assertThat(app.get("/login", "Accept", "text/html").body()).contains("_csrf");
        assertThat(app.get("/relay?port=" + app.port()).body()).contains("tea");
        assertThat(app.get("/events").body()).containsPattern("data: ?2");
        assertThat(post(app, "/offloaded", "{\"item\":\"tea\"}")).isEqualTo(200);
        assertThat(app.get("/overload").statusCode()).isEqualTo(200);
        assertThat(app.get("/broken").statusCode()).isEqualTo(500);
        assertThat(app.get("/missing", "Accept", "text/html").statusCode()).isEqualTo(404);
        for (String endpoint : List.of("", "/health", "/prometheus", "/offload")) {
            assertThat(app.get("/actuator" + endpoint).statusCode()).isEqualTo(200);
        }
        return null;
    }

    private static int post(App app, String path, String json) {
        return app.send(app.request(path, "Content-Type", "application/json", "Accept-Language", "de")
                        .POST(BodyPublishers.ofString(json)))
                .statusCode();
    }
}
