package dev.offload.sample.monitoring;

import static dev.offload.sample.monitoring.Prometheus.matches;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.offload.Offload;
import dev.offload.sample.Sample;
import dev.offload.sample.monitoring.Dashboard.Panel;
import dev.offload.sample.monitoring.Dashboard.PanelType;
import dev.offload.sample.monitoring.Dashboard.Target;
import dev.offload.sample.monitoring.Prometheus.Series;
import dev.offload.support.App;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.http.client.ReactorResourceFactory;
import reactor.core.publisher.Flux;

/** A real Prometheus scrapes two instances while one stalls and the other is overloaded. */
class FleetIT {

    private static final String ALL = ".*";
    private static final double MANY = 1000;
    private static final Dashboard DASHBOARD = Dashboard.read();

    @AutoClose
    private static final App stalling = Sample.start("spring.application.name=stalling");

    @AutoClose
    private static final App overloaded = Sample.start(
            "spring.application.name=overloaded",
            "offload.schedulers.default.max-concurrency=2",
            "offload.schedulers.default.queue-capacity=4");

    @AutoClose
    private static Prometheus prometheus;

    private static List<Series> alertsAfterFirstStall;
    private static Map<String, Double> culpritsAfterFirstStall;

    @TempDir
    private static Path home;

    /** Not in {@code @BeforeAll}, where a skip for want of Prometheus would be reported as no tests at all. */
    @BeforeEach
    void playOnce() throws IOException {
        Sample.program("prometheus");
        if (prometheus == null) {
            stallOneAndOverloadTheOther();
        }
    }

    private static void stallOneAndOverloadTheOther() throws IOException {
        stalling.get("/reports/offloaded?millis=1000");
        var release = new CompletableFuture<Void>();
        var holders = Flux.range(0, 6)
                .flatMap(i -> overloaded.bean(Offload.class).run(release::join))
                .count()
                .toFuture();
        try {
            prometheus = new Prometheus(home, List.of(address(stalling), address(overloaded)));
            prometheus.awaitSeries("count(count_over_time(offload_scheduler_limit{scheduler='default'}[1h]) > 1) == 2");
            for (int i = 0; i < 3; i++) {
                assertThat(overloaded.get("/reports/offloaded?millis=0").statusCode())
                        .isEqualTo(503);
            }
            stallForTheFirstTime();
        } finally {
            release.complete(null);
        }
        holders.join();
        stalling.get("/reports/offloaded?millis=1000");
        stallUntilStuck();
        holdEveryLoopUntilScrapesHang();
    }

    private static void stallForTheFirstTime() {
        stalling.get("/reports/plain?millis=500");
        await().atMost(App.DEADLINE).until(() -> {
            alertsAfterFirstStall = prometheus.now("ALERTS{culprit='ReportController#plain'}");
            culpritsAfterFirstStall = show("Culprits by time lost", ALL);
            return !alertsAfterFirstStall.isEmpty()
                    && culpritsAfterFirstStall.containsKey("stalling wait ReportController#plain");
        });
    }

    /** One call in four lands on the loop that accepts connections, and then no scrape gets to see the stall's age. */
    private static void stallUntilStuck() {
        await().atMost(Duration.ofMinutes(2)).until(() -> {
            stalling.get("/reports/plain?millis=8000");
            return !prometheus.now("ALERTS{alertname='OffloadEventLoopStuck'}").isEmpty();
        });
    }

    private static void holdEveryLoopUntilScrapesHang() {
        var release = new CompletableFuture<Void>();
        try {
            stalling.bean(ReactorResourceFactory.class)
                    .getLoopResources()
                    .onServer(true)
                    .forEach(loop -> loop.execute(release::join));
            prometheus.awaitSeries(
                    "ALERTS{alertname='OffloadScrapeHangs', instance='%s'}".formatted(address(stalling)));
        } finally {
            release.complete(null);
        }
    }

    @Test
    void veryFirstStallFiresTheAlertAndShowsInTheCulpritPanel() {
        assertThat(alertsAfterFirstStall)
                .singleElement()
                .satisfies(alert -> assertThat(alert.labels())
                        .containsEntry("alertname", "OffloadEventLoopStalled")
                        .containsEntry("alertstate", "firing")
                        .containsEntry("instance", address(stalling)));
        assertThat(culpritsAfterFirstStall.get("stalling wait ReportController#plain"))
                .isBetween(0.3, 5.0);
    }

    /** The two that must hold for minutes get as far as pending. */
    @Test
    void everyAlertIsRaisedForTheRightInstance() throws IOException {
        var expected = Map.of(
                "OffloadEventLoopStalled", stalling,
                "OffloadEventLoopStuck", stalling,
                "OffloadScrapeHangs", stalling,
                "OffloadSchedulerSaturated", overloaded,
                "OffloadCallsRejected", overloaded);

        assertThat(expected)
                .containsOnlyKeys(Prometheus.alertNames())
                .allSatisfy((alert, app) -> assertThat(prometheus.sinceStart(
                                "ALERTS{alertname='%s', instance='%s'}".formatted(alert, address(app))))
                        .as(alert)
                        .isNotEmpty());
    }

    /** A panel, one of its series, and the bounds of that series' peak. */
    private record Expected(String panel, String series, double min, double max) {}

    @TestFactory
    Stream<DynamicTest> everyPanelShowsWhatHappened() {
        String loops = prometheus
                .now("offload_eventloop_lag_seconds_count{group=~'reactor-http.*'}")
                .get(0)
                .labels()
                .get("group");
        var expected = List.of(
                new Expected("Stalled now", "", 5, 30),
                new Expected("Scrapes that hang", "", 1, 2),
                new Expected("Time lost, last 5 minutes", "", 8, MANY),
                new Expected("Busiest scheduler", "", 1, 1),
                new Expected("Rejected, last 5 minutes", "", 3, 3),
                new Expected("Handlers by time blocked", "stalling ReportController#plain", 4, MANY),
                new Expected("Culprits by time lost", "stalling wait ReportController#plain", 8, MANY),
                new Expected("Stalls as they ended", "ReportController#plain (wait)", 7, 30),
                new Expected("Stalls in progress", address(stalling), 5, 30),
                new Expected("Lag percentiles", loops + " p50", 0, 30),
                new Expected("Lag percentiles", loops + " p99", 0, 30),
                new Expected("Lag percentiles", loops + " p99.9", 0.1, 30),
                new Expected("Worst lag", address(stalling), 7, 30),
                new Expected("Threads in use", "overloaded default", 1, 1),
                new Expected("Threads in use", "overloaded jdbc", 0, 0),
                new Expected("Queue", "overloaded default", 4, 4),
                new Expected("Queue in use", "overloaded default", 1, 1),
                new Expected("Wait for a thread", "overloaded default p99", 1, 30),
                new Expected("Wait for a thread", "overloaded default oldest", 1, MANY),
                new Expected("Rejections", "overloaded default queue_full", 1, 3),
                new Expected("Oldest running task", "overloaded default", 1, MANY),
                new Expected("Methods by thread time", "stalling ReportController#offloaded default", 2, 30),
                new Expected("Threads held by method", "stalling ReportController#offloaded", 0.01, 1));
        assertThat(expected)
                .map(Expected::panel)
                .hasSameElementsAs(DASHBOARD.charts().stream().map(Panel::title).toList());

        return DynamicTest.stream(
                expected.stream(),
                Expected::toString,
                it -> await().atMost(App.DEADLINE)
                        .untilAsserted(() -> assertThat(show(it.panel(), ALL))
                                .hasEntrySatisfying(
                                        it.series(), peak -> assertThat(peak).isBetween(it.min(), it.max()))));
    }

    @Test
    void variablesListTheFleetAndNarrowThePanels() {
        var variables = DASHBOARD.templating().list();

        assertThat(labelValues(variables.get(1).query(), ALL)).containsOnly("stalling", "overloaded");
        assertThat(labelValues(variables.get(2).query(), "overloaded")).containsOnly(address(overloaded));
        assertThat(show("Rejected, last 5 minutes", "stalling")).containsExactly(Map.entry("", 0.0));
        assertThat(show("Stalls in progress", "overloaded")).containsOnlyKeys(address(overloaded));
    }

    @Test
    void everyMetricThatTheDashboardAndTheRulesNameIsScraped() throws IOException {
        String queries = Files.readString(Dashboard.FILE) + Files.readString(Prometheus.RULES);

        assertThat(matches("(offload_\\w+)", queries))
                .isNotEmpty()
                .isSubsetOf(matches(
                        "(?m)^(\\w+)\\{", stalling.get("/actuator/prometheus").body()));
    }

    /** The peak of each series in a panel. A stat is followed over time, as someone who watched it would. */
    private static Map<String, Double> show(String title, String application) {
        Panel panel = DASHBOARD.charts().stream()
                .filter(chart -> chart.title().equals(title))
                .findFirst()
                .orElseThrow();
        return panel.targets().stream()
                .flatMap(target -> {
                    String query = interpolate(target.expr(), application);
                    var series = panel.type() == PanelType.table ? prometheus.now(query) : prometheus.sinceStart(query);
                    return series.stream().map(it -> Map.entry(name(target, it.labels()), it.peak()));
                })
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    /** The legend, or else the labels' values in the order of their names. */
    private static String name(Target target, Map<String, String> labels) {
        return target.legendFormat() == null
                ? labels.keySet().stream().sorted().map(labels::get).collect(Collectors.joining(" "))
                : Pattern.compile("\\{\\{(\\w+)}}")
                        .matcher(target.legendFormat())
                        .replaceAll(label -> labels.get(label.group(1)));
    }

    private static List<String> labelValues(String query, String application) {
        String selector = matches("^label_values\\((.+), \\w+\\)$", query).get(0);
        String label = matches("(\\w+)\\)$", query).get(0);
        return prometheus.sinceStart(interpolate(selector, application)).stream()
                .map(series -> series.labels().get(label))
                .toList();
    }

    private static String interpolate(String query, String application) {
        return query.replace("$application", application)
                .replace("$instance", ALL)
                .replace("$__range", "1h")
                .replace("$__interval", "1s")
                .replace("$__rate_interval", "15s");
    }

    private static String address(App app) {
        return "127.0.0.1:" + app.port();
    }
}
