package dev.offload.detection.blockhound;

import static dev.offload.detection.blockhound.Checks.blockOnParallel;
import static dev.offload.detection.blockhound.Checks.check;
import static dev.offload.detection.blockhound.Checks.dev;
import static dev.offload.detection.blockhound.Checks.findings;
import static dev.offload.detection.blockhound.Checks.log;
import static dev.offload.detection.blockhound.Checks.report;
import static dev.offload.detection.blockhound.Checks.small;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.example.hound.Calls;
import com.example.hound.Integrations;
import com.example.hound.Parking;
import dev.offload.Offload;
import dev.offload.support.App;
import dev.offload.support.Fork;
import dev.offload.support.Fork.Java;
import java.net.URL;
import java.net.URLClassLoader;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.mockito.Mockito;
import org.springframework.context.ConfigurableApplicationContext;
import reactor.blockhound.BlockHound;
import reactor.blockhound.BlockingOperationError;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/** BlockHound in a JVM where other things came first. */
class CoexistenceTest {

    @TestFactory
    Stream<DynamicTest> worksBesideOtherAgents() {
        return Checks.resultsOf(Checks.fork(OtherAgents.class)
                .options(
                        "-javaagent:" + Fork.jar("org.jacoco.agent") + "=output=none,includes=com.example.*:dev.*",
                        "-javaagent:" + Fork.jar("mockito-core"))
                .start());
    }

    static class OtherAgents {
        public static void main(String[] arguments) {
            Checks.run(() -> {
                CleanServiceChecks.run("spring.main.lazy-initialization=true");
                check("a call is reported in code that JaCoCo and Mockito have instrumented", () -> {
                    assertThat(Calls.class.getDeclaredMethods())
                            .anyMatch(method -> method.getName().contains("jacoco"));
                    Calls mock = Mockito.mock(Calls.class, "mocked");
                    try (App app = dev().properties("spring.main.lazy-initialization=true")
                            .start()) {
                        app.get("/loop/sleep");
                        assertThat(findings(app)).contains("Thread#sleep in Calls#sleep");
                    }
                    assertThat(mock).hasToString("mocked");
                });
            });
        }
    }

    @TestFactory
    Stream<DynamicTest> worksAfterThreadsAndBeansOfTheApplication() {
        return Checks.resultsOf(Checks.fork(EarlierThreads.class).start());
    }

    @TestFactory
    Stream<DynamicTest> worksAfterThreadsAndBeansOfTheApplicationOnJava25() {
        return Checks.resultsOf(
                Checks.fork(EarlierThreads.class).on(Java.JAVA_25).start());
    }

    static class EarlierThreads {
        public static void main(String[] arguments) {
            Checks.run(() -> {
                Scheduler busy = Schedulers.newSingle("busy");
                Flux.interval(Duration.ofMillis(1), busy).subscribe();
                Scheduler idle = Schedulers.newSingle("idle");
                Mono.just(1).publishOn(idle).block();
                // Here Mockito attaches by itself, through its own copy of Byte Buddy.
                assertThat(Mockito.mock(Calls.class, "mocked")).hasToString("mocked");
                try (App app = dev(Integrations.class).start()) {
                    check("a thread that was waking and parking during the installation is watched", () -> {
                        Mono.fromRunnable(Parking::park).subscribeOn(busy).block();
                        assertThat(findings(app)).contains("LockSupport#parkNanos in Parking#park");
                    });
                    check("a thread that was idle during the installation is not reported for idling", () -> {
                        Mono.delay(Duration.ofMillis(50), idle).block();
                        assertThat(findings(app)).allMatch(found -> found.endsWith("Parking#park"));
                    });
                    check(
                            "a controller that an integration names still binds its arguments",
                            () -> assertThat(app.get("/loop/nioFile").statusCode())
                                    .isEqualTo(200));
                    check("an integration bean allows and marks methods, and keeps its callback", () -> {
                        assertThat(app.get("/lazy-bean").statusCode()).isEqualTo(200);
                        app.get("/loop/compute");
                        assertThat(findings(app))
                                .contains("Calls#compute in Calls#compute")
                                .noneMatch(found -> found.contains("SlowBean"));
                        assertThat(Integrations.CALLBACK_SAW).contains("compute");
                        assertThat(report(app).notes()).isEmpty();
                    });
                }
                check("after a restart that reloads an integration bean, it says that a change needs a new JVM", () -> {
                    Thread.currentThread().setContextClassLoader(new URLClassLoader(new URL[0]));
                    try (ConfigurableApplicationContext restarted =
                            small().sources(Integrations.class).run()) {
                        assertThat(report(restarted).notes())
                                .singleElement()
                                .asString()
                                .contains("[houseRules]", "restart the JVM");
                    }
                });
            });
        }
    }

    @TestFactory
    Stream<DynamicTest> joinsAnInstallationByTheApplication() {
        return Checks.resultsOf(Checks.fork(OwnCallback.class).start());
    }

    static class OwnCallback {
        public static void main(String[] arguments) {
            List<String> seen = new CopyOnWriteArrayList<>();
            BlockHound.install(builder -> builder.blockingMethodCallback(method -> seen.add(method.getName())));
            Checks.run(() -> {
                check("our schedulers give its callback nothing", () -> {
                    try (App app = App.nonWeb().start()) {
                        Mono.delay(
                                        Duration.ofMillis(200),
                                        app.bean(Offload.class).scheduler())
                                .block();
                    }
                    assertThat(seen).isEmpty();
                });
                check("its callback gets the call as before, and so do we", () -> {
                    try (ConfigurableApplicationContext context = small().run()) {
                        assertThat(seen).as("the self-test is kept from it").isEmpty();
                        assertThat(log()).contains("Other code installed BlockHound first");
                        blockOnParallel();
                        assertThat(seen).containsExactly("park");
                        assertThat(findings(context)).containsExactly("LockSupport#parkNanos in Parking#park");
                    }
                    blockOnParallel();
                    assertThat(seen).hasSize(2);
                });
            });
        }
    }

    @TestFactory
    Stream<DynamicTest> joinsAnInstallationByJavaAgent() {
        return Checks.resultsOf(Checks.fork(JavaAgent.class)
                .options("-javaagent:" + Fork.jar("blockhound"), "-XX:+DisableAttachMechanism")
                .start());
    }

    static class JavaAgent {
        public static void main(String[] arguments) {
            Checks.run(() -> check("its calls still throw, and we log them", () -> {
                try (ConfigurableApplicationContext context = small().run()) {
                    assertThatThrownBy(Checks::blockOnParallel).hasCauseInstanceOf(BlockingOperationError.class);
                    assertThat(findings(context)).hasSize(1);
                    await().untilAsserted(() -> assertThat(log()).contains("in Parking#park"));
                }
            }));
        }
    }
}
