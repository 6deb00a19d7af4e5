package dev.offload.consumers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.concurrent.CompletableFuture;

/** HTTP to a consumer. Every request has the id {@code r-1}; {@code headers} are names and values in turn. */
record Client(int port) {

    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    /** The body of a 200. */
    static String body(CompletableFuture<HttpResponse<String>> pending) {
        HttpResponse<String> response = pending.join();
        assertThat(response.statusCode())
                .as("%s: %s", response, response.body())
                .isEqualTo(200);
        return response.body();
    }

    String read(String path, String... headers) {
        return body(get(path, headers));
    }

    CompletableFuture<HttpResponse<String>> get(String path, String... headers) {
        return send(headers.length == 0 ? request(path) : request(path).headers(headers));
    }

    CompletableFuture<HttpResponse<String>> post(String path) {
        return send(request(path).POST(BodyPublishers.ofString("text")));
    }

    /** The value in a scrape of the series that starts with {@code prefix}, or NaN. */
    double metric(String prefix) {
        return read("/actuator/prometheus")
                .lines()
                .filter(line -> line.startsWith(prefix))
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' ') + 1)))
                .findFirst()
                .orElse(Double.NaN);
    }

    void awaitMetric(String prefix, double value) {
        await(prefix)
                .atMost(Consumer.DEADLINE)
                .untilAsserted(() -> assertThat(metric(prefix)).isEqualTo(value));
    }

    private HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
                .header("X-Request-Id", "r-1")
                .timeout(Consumer.DEADLINE);
    }

    private static CompletableFuture<HttpResponse<String>> send(HttpRequest.Builder request) {
        return HTTP.sendAsync(request.build(), BodyHandlers.ofString());
    }
}
