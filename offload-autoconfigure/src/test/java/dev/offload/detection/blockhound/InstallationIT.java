package dev.offload.detection.blockhound;

import static dev.offload.detection.blockhound.Contexts.dev;
import static dev.offload.detection.blockhound.Contexts.findings;
import static dev.offload.detection.blockhound.Contexts.report;
import static dev.offload.detection.blockhound.Contexts.small;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.hound.Calls;
import com.example.hound.Integrations;
import com.example.hound.Parking;
import dev.offload.support.App;
import java.net.URL;
import java.net.URLClassLoader;
import java.time.Duration;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.mockito.Mockito;
import org.springframework.context.ConfigurableApplicationContext;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/** One installation, into a JVM that already has threads, loaded classes and Mockito's agent. */
@Tag("blockhound")
class InstallationIT {

    private static final Scheduler EARLIER = Schedulers.newSingle("earlier", true);

    private static App app;

    @BeforeAll
    static void start() {
        Mono.just(1).publishOn(EARLIER).block();
        // Here Mockito attaches by itself, through its own copy of Byte Buddy.
        assertThat(Mockito.mock(Calls.class, "mocked")).hasToString("mocked");
        app = dev(Ticker.class, Integrations.class).start();
    }

    @AfterAll
    static void stop() {
        app.close();
    }

    @Test
    void aThreadThatABeanKeepsBusyFromItsCreationIsWatched() {
        Mono.fromRunnable(Parking::park)
                .subscribeOn(app.bean(Ticker.class).scheduler)
                .block();

        assertThat(findings(app)).contains("LockSupport#parkNanos in Parking#park");
    }

    @Test
    void aThreadThatWasIdleDuringTheInstallationIsWatchedAndNotReportedForIdling() {
        Mono.delay(Duration.ofMillis(50), EARLIER).block();
        Mono.fromCallable(() -> {
                    app.bean(Calls.class).sleep();
                    return 1;
                })
                .subscribeOn(EARLIER)
                .block();

        assertThat(findings(app)).contains("Thread#sleep in Calls#sleep").noneMatch(found -> found.endsWith("unknown"));
    }

    @Test
    void aNoteNamesTheThreadsThatWereStartedEarlier() {
        assertThat(report(app).notes())
                .anyMatch(note -> note.matches("The threads \\[earlier-\\d+] were started before BlockHound.*"));
    }

    @Test
    void anIntegrationBeanAllowsAndMarksMethods() {
        assertThat(app.get("/lazy-bean").statusCode()).isEqualTo(200);
        Mono.fromRunnable(app.bean(Calls.class)::compute)
                .subscribeOn(Schedulers.parallel())
                .block();

        assertThat(findings(app))
                .contains("Calls#compute in Calls#compute")
                .noneMatch(found -> found.contains("SlowBean"));
    }

    @Test
    void aControllerThatAnIntegrationNamesStillBindsItsArgumentsByName() {
        assertThat(app.get("/loop/nioFile").statusCode()).isEqualTo(200);
    }

    @Test
    void aRestartThatReloadsAnIntegrationBeanSaysThatAChangeNeedsANewJvm() {
        ClassLoader base = Thread.currentThread().getContextClassLoader();
        Thread.currentThread().setContextClassLoader(new URLClassLoader(new URL[0], base));
        try (ConfigurableApplicationContext restarted =
                small().sources(Integrations.class).run()) {
            assertThat(report(restarted).notes()).last().asString().contains("[houseRules]", "restart the JVM");
            assertThat(report(app).notes()).noneMatch(note -> note.contains("restart the JVM"));
        } finally {
            Thread.currentThread().setContextClassLoader(base);
        }
    }

    static class Ticker implements AutoCloseable {
        final Scheduler scheduler = Schedulers.newSingle("ticker");
        private final Disposable ticks =
                Flux.interval(Duration.ofMillis(1), scheduler).subscribe();

        @Override
        public void close() {
            ticks.dispose();
            scheduler.dispose();
        }
    }
}
