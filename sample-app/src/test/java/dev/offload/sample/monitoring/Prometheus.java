package dev.offload.sample.monitoring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import dev.offload.sample.Sample;
import dev.offload.support.App;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** A real Prometheus on loopback, with the alert rules, that scrapes once a second. */
final class Prometheus implements AutoCloseable {

    static final Path RULES = Path.of("..", "monitoring", "alerts.yml");

    /** {@code peak} is the highest value that the series had. */
    record Series(Map<String, String> labels, double peak) {}

    private final Instant started = Instant.now();
    private final Path log;
    private final Process process;

    Prometheus(Path home, List<String> targets) throws IOException {
        log = home.resolve("log");
        Files.writeString(
                home.resolve("prometheus.yml"), """
                global: {scrape_interval: 1s, scrape_timeout: 1s, evaluation_interval: 1s}
                rule_files: ['%s']
                scrape_configs:
                  - {job_name: sample, metrics_path: /actuator/prometheus, static_configs: [targets: ['%s']]}
                """.formatted(RULES.toAbsolutePath(), String.join("', '", targets)));
        process = new ProcessBuilder(
                        Sample.program("prometheus").toString(),
                        "--config.file=prometheus.yml",
                        "--storage.tsdb.path=data",
                        "--web.listen-address=127.0.0.1:0")
                .directory(home.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
    }

    static List<String> alertNames() throws IOException {
        return matches("- alert: (\\w+)", Files.readString(RULES));
    }

    /** The first group of each match. */
    static List<String> matches(String pattern, String text) {
        return Pattern.compile(pattern)
                .matcher(text)
                .results()
                .map(match -> match.group(1))
                .toList();
    }

    /** Waits for a query to return anything. */
    void awaitSeries(String query) {
        await(query)
                .atMost(App.DEADLINE)
                .ignoreException(UncheckedIOException.class)
                .until(() -> !now(query).isEmpty());
    }

    List<Series> now(String query) {
        return ask("query?", query);
    }

    List<Series> sinceStart(String query) {
        return ask("query_range?step=1&start=" + started.getEpochSecond() + "&end=" + Instant.now() + "&", query);
    }

    private List<Series> ask(String request, String query) {
        try (InputStream answer = URI.create(api() + request + "query=" + URLEncoder.encode(query, UTF_8))
                .toURL()
                .openStream()) {
            return Sample.json(new String(answer.readAllBytes(), UTF_8))
                    .at("/data/result")
                    .valueStream()
                    .map(Prometheus::series)
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private String api() throws IOException {
        String output = Files.readString(log);
        return matches("Listening on\" address=(127.0.0.1:\\d+)", output).stream()
                .map(address -> "http://" + address + "/api/v1/")
                .findFirst()
                .orElseThrow(() -> new IOException("Prometheus is not listening:\n" + output));
    }

    private static Series series(JsonNode result) {
        var samples = result.has("values") ? result.get("values").values() : List.of(result.get("value"));
        return new Series(
                result.get("metric")
                        .propertyStream()
                        .collect(Collectors.toMap(
                                Map.Entry::getKey, label -> label.getValue().asString())),
                samples.stream()
                        .mapToDouble(sample -> Double.parseDouble(sample.get(1).asString()))
                        .filter(value -> !Double.isNaN(value))
                        .max()
                        .orElse(Double.NaN));
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
