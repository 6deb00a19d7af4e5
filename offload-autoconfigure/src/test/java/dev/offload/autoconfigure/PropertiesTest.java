package dev.offload.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offload.autoconfigure.OffloadProperties.Blockhound;
import dev.offload.autoconfigure.OffloadProperties.Context;
import dev.offload.autoconfigure.OffloadProperties.Mode;
import dev.offload.autoconfigure.OffloadProperties.Watchdog;
import dev.offload.offloading.scheduler.Pool;
import dev.offload.offloading.scheduler.PoolSettings;
import dev.offload.offloading.scheduler.Pools;
import dev.offload.support.App;
import dev.offload.support.Docs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ApplicationContext;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;

@ExtendWith(OutputCaptureExtension.class)
class PropertiesTest {

    private final ApplicationContextRunner runner =
            new ApplicationContextRunner().withConfiguration(AutoConfigurations.of(SchedulersAutoConfiguration.class));

    private static List<PoolSettings> settings(ApplicationContext context) {
        return context.getBean(Pools.class).all().stream().map(Pool::settings).toList();
    }

    private static List<String> limits(ApplicationContext context) {
        return settings(context).stream()
                .map(each -> "%s %d %d %s%s"
                        .formatted(
                                each.name(),
                                each.maxConcurrency(),
                                each.queueCapacity(),
                                each.maxQueueWait(),
                                each.maxWaitForRequestsOnly() ? " for requests" : ""))
                .toList();
    }

    @Test
    void docsListEveryProperty() {
        Stream<String> properties = Arrays.stream(OffloadProperties.class.getDeclaredClasses())
                .filter(Class::isRecord)
                .flatMap(group -> Arrays.stream(group.getRecordComponents())
                        .map(component -> "offload."
                                + (group == OffloadProperties.Scheduler.class
                                        ? "schedulers.<name>"
                                        : group.getSimpleName().toLowerCase(Locale.ROOT))
                                + "." + DataObjectPropertyName.toDashedForm(component.getName())));

        assertThat(Docs.rows("properties.md", "`offload.").stream().map(row -> row.get(0)))
                .containsExactlyInAnyOrderElementsOf(properties.toList());
    }

    @Test
    void twoSchedulersExistWithNoSettings() {
        runner.run(context -> assertThat(limits(context))
                .containsExactly("default 200 10000 PT30S for requests", "jdbc 9 10000 PT30S for requests"));
    }

    @ParameterizedTest
    @CsvSource({
        "2s, PT2S",
        "500, PT0.5S",
        "PT1M, PT1M",
        "' 2s ', PT2S",
        "none, null",
        "'None ', null",
        "'', PT30S for requests"
    })
    void queueWaitThatIsSetAppliesToEveryCall(String value, String limit) {
        runner.withInitializer(context -> context.getEnvironment()
                        .getPropertySources()
                        .addFirst(new MapPropertySource(
                                "typed", Map.of("offload.schedulers.default.max-queue-wait", value))))
                .run(context -> assertThat(limits(context)).contains("default 200 10000 " + limit));
    }

    @Test
    void smallHeapBoundsWaitingRequestsUnlessTheCapacityIsSet() {
        runner.withPropertyValues("offload.schedulers.jdbc.queue-capacity=9000").run(context -> {
            SchedulerSettings settings = new SchedulerSettings(context.getBean(OffloadProperties.class));

            assertThat(settings.resolve(false, 256L << 20))
                    .extracting(PoolSettings::maxWaitingRequests)
                    .containsExactly(2048, Integer.MAX_VALUE);
            assertThat(settings.resolve(false, Long.MAX_VALUE))
                    .extracting(PoolSettings::maxWaitingRequests)
                    .containsOnly(Integer.MAX_VALUE);
        });
    }

    @Test
    void otherGroupsHaveTheirDefaultsWithNoSettings() {
        runner.run(context -> assertThat(context.getBean(OffloadProperties.class))
                .isEqualTo(new OffloadProperties(
                        Map.of(),
                        new Context(List.of(), "X-Request-Id"),
                        new Watchdog(true, Duration.ofMillis(100)),
                        new Blockhound(null, List.of("dev", "development", "local"), Mode.REPORT, List.of()))));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "context.mdc-keys|tenant,\u00a0region|\u00a0region",
                "context.mdc-keys|\"tenant,region\"|\"tenant",
                "context.mdc-keys[0]|tenant\u200b|tenant\u200b",
                "blockhound.profiles|[dev, local]|[dev"
            })
    void nameInAListThatCouldNeverMatchIsRefused(String key, String value, String entry) {
        runner.withPropertyValues("offload." + key + "=" + value)
                .run(context -> assertThat(context)
                        .getFailure()
                        .hasStackTraceContaining("is '" + entry + "', but must be a name with no quote"));
    }

    @Test
    void schedulerMayBeNamedLikeAKey() {
        runner.withPropertyValues("offload.schedulers.threshold.queue-capacity=0")
                .run(context -> assertThat(limits(context)).contains("threshold 200 0 PT30S for requests"));
    }

    @Test
    void applicationsOwnPropertiesAreNotChecked() {
        runner.withUserConfiguration(WithOwnProperties.class)
                .withPropertyValues("own.max-concurrency=0")
                .run(context -> assertThat(context.getBean(Own.class)).isEqualTo(new Own(0)));
    }

    @Test
    void spellingsOfOneNameInFilesAndTheEnvironmentAreOneScheduler() {
        runner.withPropertyValues(
                        "offload.schedulers.my-db.max-concurrency=3",
                        "offload.schedulers.myDb.queueCapacity=4",
                        "offload.schedulers.Default.THREADS=Platform",
                        "offload.schedulers.DEFAULT.max_concurrency=9")
                .withInitializer(context -> context.getEnvironment()
                        .getPropertySources()
                        .addFirst(new SystemEnvironmentPropertySource(
                                StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME,
                                Map.of(
                                        "OFFLOAD_SCHEDULERS_MYDB_MAXCONCURRENCY",
                                        "5",
                                        "OFFLOAD_SCHEDULERS_MYDB_MAX_QUEUE_WAIT",
                                        "2s",
                                        "OFFLOAD_HOME",
                                        "not ours"))))
                .run(context -> assertThat(limits(context))
                        .containsExactly(
                                "default 9 10000 PT30S for requests",
                                "jdbc 9 10000 PT30S for requests",
                                "my-db 5 4 PT2S"));
    }

    @ParameterizedTest
    @CsvSource({
        "offload.schedulers.jdbc.max-concurrency, 0, 1 or more",
        "offload.schedulers.jdbc.max-concurrency, ten, Integer",
        "offload.schedulers.jdbc.queue-capacity, -1, 0 or more",
        "offload.schedulers.jdbc.max-queue-wait, 0s, 1ms or more",
        "offload.schedulers.jdbc.max-queue-wait, never, or none",
        "offload.schedulers.jdbc.reader-timeout, 0, 1ms or more",
        "offload.schedulers.jdbc.threads, green, PLATFORM",
        "offload.schedulers.jdbc.max-concurency, 5, unbound",
        "offload.scheduler.jdbc.max-concurrency, 5, unbound",
        "offload.watchdog.threshold, -1s, 1ms or more",
        "offload.context.request-id-header, X Id, a header name"
    })
    void wrongSettingStopsStartUpAndIsNamed(String property, String value, String accepted, CapturedOutput log) {
        assertThatThrownBy(() -> App.nonWeb()
                .properties(property + "=" + value, "spring.main.lazy-initialization=true")
                .start());

        assertThat(log.getAll().substring(log.getAll().lastIndexOf("APPLICATION FAILED TO START")))
                .contains(property, value, accepted);
    }

    @Test
    void wrongValueIsReportedWithItsFileAndLine(@TempDir Path folder, CapturedOutput log) throws IOException {
        Path file = Files.writeString(folder.resolve("limits.yml"), """
                offload.schedulers.myDb:
                  maxConcurrency: 0
                  queueCapacity: 5
                """);

        assertThatThrownBy(() ->
                App.nonWeb().properties("spring.config.import=" + file.toUri()).start());

        assertThat(log.getAll().substring(log.getAll().lastIndexOf("APPLICATION FAILED TO START")))
                .contains("limits.yml] - 2:19", "max-concurrency is '0', but must be 1 or more");
    }

    @Test
    void bootsFlagMakesThreadsVirtualUnlessASchedulerSaysOtherwise() {
        runner.withPropertyValues("spring.threads.virtual.enabled=true", "offload.schedulers.jdbc.threads=platform")
                .run(context -> assertThat(settings(context))
                        .filteredOn(PoolSettings::virtualThreads)
                        .extracting(PoolSettings::name)
                        .containsExactly("default"));
    }

    @ConfigurationProperties("own")
    record Own(int maxConcurrency) {}

    @EnableConfigurationProperties(Own.class)
    static class WithOwnProperties {}
}
