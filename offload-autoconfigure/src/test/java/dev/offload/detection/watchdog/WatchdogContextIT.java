package dev.offload.detection.watchdog;

import static dev.offload.detection.watchdog.Stalls.eventually;
import static dev.offload.detection.watchdog.Stalls.threadsNamed;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.stalls.Stalling;
import dev.offload.autoconfigure.CulpritsAutoConfiguration;
import dev.offload.autoconfigure.WatchdogAutoConfiguration;
import dev.offload.support.App;
import io.micrometer.core.instrument.MeterRegistry;
import io.netty.channel.DefaultEventLoopGroup;
import io.netty.channel.EventLoopGroup;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ConfigurableApplicationContext;
import reactor.core.scheduler.Schedulers;

@SuppressWarnings("FutureReturnValueIgnored")
class WatchdogContextIT {

    private final ApplicationContextRunner runner = new ApplicationContextRunner()
            .withConfiguration(AutoConfigurations.of(CulpritsAutoConfiguration.class, WatchdogAutoConfiguration.class));

    @Test
    void twentyContextsWithoutARegistryEachLogTheirStallAndLeaveNothingBehind() {
        List<Thread> before = threadsNamed("offload-watchdog");
        List<WeakReference<Watchdog>> watchdogs = new ArrayList<>();
        // These loops outlive the contexts, so they would hold on to whatever a watchdog left with them.
        EventLoopGroup loops = new DefaultEventLoopGroup(1);
        Schedulers.parallel().schedule(() -> {});
        Stalling work = new Stalling();

        for (int i = 0; i < 20; i++) {
            try (WatchdogLog log = new WatchdogLog()) {
                runner.withBean(EventLoopGroup.class, () -> loops, bean -> bean.setDestroyMethodName(""))
                        .withPropertyValues("offload.watchdog.threshold=20ms")
                        .run(context -> {
                            watchdogs.add(new WeakReference<>(context.getBean(Watchdog.class)));
                            var task = loops.submit(work::await);
                            log.await("in Stalling#await");
                            work.release.release();
                            task.get();
                        });
            }
        }

        eventually()
                .untilAsserted(
                        () -> assertThat(threadsNamed("offload-watchdog")).isSubsetOf(before));
        eventually().until(() -> {
            System.gc();
            return watchdogs.stream().allMatch(watchdog -> watchdog.get() == null);
        });
        loops.shutdownGracefully(0, 1, TimeUnit.SECONDS);
    }

    @Test
    void aContextThatIsStoppedAndStartedWatchesItsNewLoops() {
        List<Thread> before = threadsNamed("offload-watchdog");
        try (App app = App.webFlux(Stalling.class)
                        .properties("spring.reactor.netty.shutdown-quiet-period=0")
                        .start();
                WatchdogLog log = new WatchdogLog()) {
            ConfigurableApplicationContext context = app.context();
            app.get("/ok");

            context.stop();
            // Sooner than an idle log thread would end by itself.
            eventually()
                    .atMost(3, TimeUnit.SECONDS)
                    .untilAsserted(
                            () -> assertThat(threadsNamed("offload-watchdog")).isSubsetOf(before));
            context.start();
            app.getAsync("/await");

            try {
                String group = Stalls.inProgress(app.bean(Watchdog.class), "Stalling#await", "wait")
                        .group();
                assertThat(app.bean(MeterRegistry.class)
                                .get("offload.eventloop.stall.age")
                                .tag("group", group)
                                .gauge()
                                .value())
                        .isPositive();
                log.await("in Stalling#await");
            } finally {
                app.bean(Stalling.class).release.release();
            }
        }
    }

    @Test
    void turnedOffItStartsNoThreadAndStillReports() {
        List<Thread> before = threadsNamed("offload-watchdog");

        runner.withPropertyValues("offload.watchdog.enabled=false").run(context -> {
            assertThat(threadsNamed("offload-watchdog")).isSubsetOf(before);
            assertThat(context.getBean(Watchdog.class).report())
                    .isEqualTo(new WatchdogReport(false, 100, List.of(), List.of(), List.of()));
        });
    }
}
