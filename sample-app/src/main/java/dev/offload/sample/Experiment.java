package dev.offload.sample;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.ArrayList;
import java.util.concurrent.CompletableFuture;
import org.springframework.boot.SpringApplication;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Plays a gateway: checks health while each slow handler runs, then prints what it saw and what Offload reported. */
public final class Experiment {

    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final URI server;

    private Experiment(URI server) {
        this.server = server;
    }

    public static void main(String[] args) throws InterruptedException {
        var environment = SpringApplication.run(SampleApplication.class, args).getEnvironment();
        new Experiment(URI.create("http://127.0.0.1:" + environment.getProperty("local.server.port")))
                .run(environment.getProperty("sample.millis", Long.class, 11_000L));
    }

    private void run(long millis) throws InterruptedException {
        // A first request loads classes, which would count as latency below.
        get("/actuator/health").join();
        // These two are for the log: one request id across threads, and a BlockHound finding.
        get("/quotes").join();
        get("/reports/footer").join();

        System.out.printf("%nChecking health during a call of %,d ms, without and then with @Blocking%n%n", millis);
        long before = worstHealthMillisDuring("/reports/plain?millis=" + millis);
        long after = worstHealthMillisDuring("/reports/offloaded?millis=" + millis);
        JsonNode report = JsonMapper.shared().readTree(get("/actuator/offload").join());

        System.out.printf("%nWorst health check without @Blocking: %,6d ms%n", before);
        System.out.printf("Worst health check with @Blocking:    %,6d ms%n%n", after);
        for (JsonNode stall : report.at("/watchdog/stalls")) {
            if (stall.get("cause").asString().matches("warmup|pause")) {
                continue; // No handler's fault.
            }
            System.out.printf(
                    "The watchdog reported %s (%s, %,d ms)%n",
                    stall.get("culprit").asString(),
                    stall.get("cause").asString(),
                    stall.get("maxMillis").asLong());
        }
        for (JsonNode finding : report.at("/blockhound/findings")) {
            System.out.printf(
                    "BlockHound reported %s (%s)%n",
                    finding.get("culprit").asString(), finding.get("call").asString());
        }
        System.out.printf("%nTry it at %s (Ctrl-C stops the server)%n", server);
    }

    private long worstHealthMillisDuring(String path) throws InterruptedException {
        var slowCall = get(path);
        var checks = new ArrayList<CompletableFuture<Long>>();
        do {
            long start = System.nanoTime();
            checks.add(get("/actuator/health").thenApply(body -> NANOSECONDS.toMillis(System.nanoTime() - start)));
            Thread.sleep(100);
        } while (!slowCall.isDone());
        slowCall.join();
        return checks.stream().mapToLong(CompletableFuture::join).max().orElseThrow();
    }

    private CompletableFuture<String> get(String path) {
        return client.sendAsync(HttpRequest.newBuilder(server.resolve(path)).build(), BodyHandlers.ofString())
                .thenApply(response -> {
                    if (response.statusCode() != 200) {
                        throw new IllegalStateException(response + ": " + response.body());
                    }
                    return response.body();
                });
    }
}
