package dev.offload.detection.watchdog;

import static dev.offload.detection.watchdog.Stalls.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.stalls.Healthy;
import dev.offload.support.App;
import dev.offload.support.Fork;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** What takes a JVM of its own: a cold start, a signal, a class path without Netty. */
class WatchdogProcessIT {

    private static final Pattern WARNING = Pattern.compile("WARN.*dev\\.offload\\.watchdog");

    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void aHealthyServiceGetsNoWarningFromItsFirstRequestsFromBeingStoppedOrAtShutdown() throws Exception {
        try (Fork service = Fork.of(Service.class).start()) {
            String url = "http://127.0.0.1:" + service.awaitLine("port=").substring("port=".length());
            burst(url).forEach(CompletableFuture::join);

            eventually()
                    .until(() -> get(url + "/actuator/prometheus")
                            .join()
                            .contains("lag_seconds_count{group=\"reactor-http-"));

            List<CompletableFuture<String>> interrupted = burst(url);
            signal("STOP", service);
            Thread.sleep(2_000);
            signal("CONT", service);
            interrupted.forEach(CompletableFuture::join);

            Pattern longestPause = Pattern.compile(
                    "stalls_seconds_max\\{cause=\"pause\",culprit=\"none\",group=\"reactor-http-\\w+\"} (\\S+)");
            eventually()
                    .until(() -> longestPause
                            .matcher(get(url + "/actuator/prometheus").join())
                            .results()
                            .anyMatch(match -> Double.parseDouble(match.group(1)) > 1.8));
            signal("TERM", service);
            service.awaitExit();
            assertThat(service.output()).contains("Graceful shutdown complete").doesNotContainPattern(WARNING);
        }
    }

    @Test
    void withoutNettyItSaysOnceThatItHasNothingToWatchAndStartsNoScheduler() {
        try (Fork service = Fork.of(Batch.class)
                .without("reactor-netty-http")
                .without("reactor-netty-core")
                .without("netty-transport-4")
                .without("netty-common")
                .without("rsocket-core")
                .start()) {
            assertThat(service.awaitExit()).isZero();

            assertThat(service.output())
                    .containsOnlyOnce("no event loop to watch")
                    .contains("enabled=true", "parallel threads: []");
        }
    }

    private List<CompletableFuture<String>> burst(String url) {
        return Stream.generate(() -> get(url + "/items")).limit(32).toList();
    }

    private CompletableFuture<String> get(String url) {
        HttpRequest request =
                HttpRequest.newBuilder(URI.create(url)).timeout(App.DEADLINE).build();
        return client.sendAsync(request, BodyHandlers.ofString()).thenApply(response -> {
            assertThat(response.statusCode()).isEqualTo(200);
            return response.body();
        });
    }

    private static void signal(String name, Fork service) throws Exception {
        String command = "kill -" + name + " " + service.process().pid();
        assertThat(new ProcessBuilder("sh", "-c", command).start().waitFor()).isZero();
    }

    static final class Service {
        public static void main(String[] arguments) {
            App app = App.webFlux(Healthy.class)
                    .properties("spring.reactor.netty.shutdown-quiet-period=200ms")
                    .start();
            app.context().registerShutdownHook();
            System.out.println("port=" + app.port());
        }
    }

    static final class Batch {
        public static void main(String[] arguments) throws InterruptedException {
            try (App app = App.nonWeb().start()) {
                // Time for several rounds, in which the message must not come again.
                Thread.sleep(1_000);
                System.out.println(app.bean(Watchdog.class).report());
                System.out.println("parallel threads: " + Stalls.threadsNamed("parallel-"));
            }
        }
    }
}
