package dev.offload.detection.blockhound;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.example.hound.Handlers;
import com.example.hound.Parking;
import dev.offload.autoconfigure.BlockHoundAutoConfiguration;
import dev.offload.autoconfigure.CulpritsAutoConfiguration;
import dev.offload.support.App;
import dev.offload.support.Fork;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.function.Executable;
import org.springframework.boot.Banner;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ApplicationContext;
import org.springframework.util.ObjectUtils;
import reactor.core.scheduler.Schedulers;

/** BlockHound installs once for each JVM and takes seconds, so one fork runs many checks. Each becomes a test. */
final class Checks {

    static final String FLAG = "-XX:+AllowRedefinitionToAddDeleteMethods";

    private static final String START = "\n>>> check: ";
    private static final String PASSED = ">>> passed";
    private static final String DONE = ">>> done";

    private static final ByteArrayOutputStream LOG = new ByteArrayOutputStream();

    private Checks() {}

    static Fork.Builder fork(Class<?> main) {
        return Fork.of(main).options(FLAG).without("tomcat-embed-core");
    }

    /** In the tests' JVM. */
    static Stream<DynamicTest> resultsOf(Fork fork) {
        try (fork) {
            fork.awaitLine(DONE);
            List<DynamicTest> tests = new ArrayList<>();
            Stream.of(fork.output().split(START, -1))
                    .skip(1)
                    .forEach(section -> tests.add(dynamicTest(
                            section.lines().findFirst().orElseThrow(),
                            () -> assertThat(section.contains(PASSED))
                                    .withFailMessage(() -> section)
                                    .isTrue())));
            assertThat(tests).isNotEmpty();
            return tests.stream();
        }
    }

    /** The body of a fork's main method. */
    static void run(Executable checks) {
        PrintStream console = System.out;
        OutputStream both = new OutputStream() {
            @Override
            public void write(int b) {
                write(new byte[] {(byte) b}, 0, 1);
            }

            @Override
            public void write(byte[] bytes, int offset, int length) {
                LOG.write(bytes, offset, length);
                console.write(bytes, offset, length);
            }
        };
        System.setOut(new PrintStream(both, true, StandardCharsets.UTF_8));
        Awaitility.setDefaultTimeout(App.DEADLINE);
        try {
            checks.execute();
            System.out.println(DONE);
        } catch (Throwable e) {
            e.printStackTrace(System.out);
        }
        System.exit(0);
    }

    static void check(String sentence, Executable body) {
        System.out.println(START + sentence);
        LOG.reset();
        try {
            body.execute();
            System.out.println(PASSED);
        } catch (Throwable e) {
            e.printStackTrace(System.out);
        }
    }

    /** What the fork has logged since the current check began. */
    static String log() {
        return LOG.toString(StandardCharsets.UTF_8);
    }

    static App.Builder dev(Class<?>... more) {
        return serving(ObjectUtils.addObjectToArray(more, Handlers.class));
    }

    static App.Builder serving(Class<?>... components) {
        return App.webFlux(components).with(App.Feature.TRACING).properties("spring.profiles.active=dev");
    }

    /** A context with only this concern in it, in a dev profile unless the properties say otherwise. */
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

    static Report report(App app) {
        return report(app.context());
    }

    static Report report(ApplicationContext context) {
        return context.getBean(BlockingCallDetector.class).report();
    }

    static List<String> findings(App app) {
        return findings(app.context());
    }

    static List<String> findings(ApplicationContext context) {
        return report(context).findings().stream().map(Checks::describe).toList();
    }

    /** {@code Thread#sleep in Calls#sleep}. */
    static String describe(Finding finding) {
        return finding.call() + " in " + finding.culprit();
    }
}
