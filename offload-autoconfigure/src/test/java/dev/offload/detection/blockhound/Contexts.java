package dev.offload.detection.blockhound;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.example.hound.Handlers;
import com.example.hound.Parking;
import dev.offload.autoconfigure.BlockHoundAutoConfiguration;
import dev.offload.autoconfigure.CulpritsAutoConfiguration;
import dev.offload.detection.findings.Finding;
import dev.offload.support.App;
import dev.offload.support.App.Feature;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.springframework.boot.Banner;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.util.ObjectUtils;
import reactor.core.scheduler.Schedulers;

/** Application contexts with detection on, and what they have found. */
final class Contexts {

    static final String FLAG = "-XX:+AllowRedefinitionToAddDeleteMethods";

    private Contexts() {}

    /** A server with {@link Handlers}. */
    static App.Builder dev(Class<?>... more) {
        return serving(ObjectUtils.addObjectToArray(more, Handlers.class));
    }

    static App.Builder serving(Class<?>... components) {
        return App.webFlux(components)
                .with(Feature.TRACING)
                .properties(
                        "spring.profiles.active=dev",
                        "spring.reactor.netty.shutdown-quiet-period=0",
                        "offload.schedulers.default.threads=virtual");
    }

    /** A context with only the detector in it, in a dev profile unless the properties say otherwise. */
    static SpringApplicationBuilder small(String... properties) {
        return new SpringApplicationBuilder(CulpritsAutoConfiguration.class, BlockHoundAutoConfiguration.class)
                .web(WebApplicationType.NONE)
                .bannerMode(Banner.Mode.OFF)
                .logStartupInfo(false)
                .registerShutdownHook(false)
                .properties("spring.profiles.active=dev")
                .properties(properties);
    }

    /** Throws what the call threw, as the cause. */
    static void blockOnParallel() {
        CompletableFuture.runAsync(Parking::park, Schedulers.parallel()::schedule)
                .join();
    }

    /** Asserts that Flight Recorder takes BlockHound's place, and that fail mode stops start-up. */
    static void assertStandsDown(String... reason) {
        try (ConfigurableApplicationContext context = small().run()) {
            assertThat(report(context).active()).isFalse();
            assertThat(report(context).reason()).contains(reason);
            assertThat(report(context).detector()).isEqualTo("flight-recorder");
        }
        assertThatThrownBy(() -> small("offload.blockhound.mode=fail").run()).hasMessageContainingAll(reason);
    }

    static BlockHoundReport report(App app) {
        return report(app.context());
    }

    static BlockHoundReport report(ApplicationContext context) {
        BlockingCallDetector detector = context.getBean(BlockingCallDetector.class);
        detector.flush();
        return detector.report();
    }

    static List<String> findings(App app) {
        return findings(app.context());
    }

    static List<String> findings(ApplicationContext context) {
        return report(context).findings().stream().map(Contexts::describe).toList();
    }

    /** {@code Thread#sleep in Calls#sleep}. */
    static String describe(Finding finding) {
        return finding.call() + " in " + finding.culprit();
    }
}
