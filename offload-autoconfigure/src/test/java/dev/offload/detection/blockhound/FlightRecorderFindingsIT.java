package dev.offload.detection.blockhound;

import static dev.offload.detection.blockhound.Contexts.blockOnParallel;
import static dev.offload.detection.blockhound.Contexts.findings;
import static dev.offload.detection.blockhound.Contexts.report;
import static dev.offload.detection.blockhound.Contexts.small;
import static dev.offload.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import com.example.hound.Parking;
import dev.offload.detection.findings.DetectedCall;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import jdk.jfr.FlightRecorder;
import jdk.jfr.Recording;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.context.ConfigurableApplicationContext;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/** This JVM lacks BlockHound's flag. */
class FlightRecorderFindingsIT extends FindingsContract {

    @Override
    String detector() {
        return "flight-recorder";
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "spring.profiles.active=test",
                "spring.profiles.active=test offload.blockhound.mode=fail",
                "offload.blockhound.enabled=false"
            })
    void aListenerStartsItWhateverTheSettings(String properties) {
        try (ConfigurableApplicationContext context =
                small(properties.split(" ")).run()) {
            assertThat(report(context).detector()).isNull();
            List<DetectedCall> calls = listen(context);

            blockOnParallel();

            assertThat(findings(context)).containsExactly("LockSupport#parkNanos in Parking#park");
            assertThat(calls).singleElement().extracting(DetectedCall::duration).isNotNull();
        }
    }

    @Test
    void aListenerIsToldOfALongWaitForTheApplicationsLock() {
        app = Contexts.dev().start();
        List<DetectedCall> calls = listen(app.context());

        get("/loop/lock", "/loop/monitor", "/loop/logArgument");
        app.bean(BlockingCallDetector.class).flush();

        assertThat(calls).extracting(DetectedCall::call).containsExactly("ReentrantLock#lock", "synchronized");
        assertThat(calls).allMatch(call -> call.lockWait() && call.duration().compareTo(Duration.ofMillis(10)) >= 0);
    }

    @Test
    void contextsShareOneRecordingThatEndsWithTheLast(CapturedOutput output) {
        try (ConfigurableApplicationContext first = small().run()) {
            blockOnParallel();
            try (ConfigurableApplicationContext second = small().run()) {
                assertThat(findings(second)).as("calls from before it started").isEmpty();
                assertThat(recordings()).hasSize(1);
            }
            blockOnParallel();
            assertThat(report(first).findings().getFirst().count()).isEqualTo(2);
        }

        assertThat(output).containsOnlyOnce("Blocking call ");
        assertThat(recordings()).isEmpty();
        eventually(() -> assertThat(Thread.getAllStackTraces().keySet())
                .noneMatch(thread -> thread.getName().equals("offload-flight-recorder")));
    }

    @Test
    void noCallIsLostOfAThreadThatStartsWhileTheRecordingIsRead() {
        int threads = 40;
        Scheduler fresh = Schedulers.newParallel("fresh", threads);
        try (ConfigurableApplicationContext context = small().run()) {
            BlockingCallDetector detector = context.getBean(BlockingCallDetector.class);
            for (int i = 0; i < threads; i++) {
                CompletableFuture<Void> reading = CompletableFuture.runAsync(detector::flush);
                CompletableFuture.runAsync(Parking::park, fresh::schedule).join();
                reading.join();
            }

            assertThat(report(context).findings().getFirst().count()).isEqualTo(threads);
        } finally {
            fresh.dispose();
        }
    }

    @Test
    void aCallJustBeforeTheContextClosesIsLogged(CapturedOutput output) {
        try (ConfigurableApplicationContext _ = small().run()) {
            blockOnParallel();
        }

        assertThat(output).contains("Blocking call LockSupport#parkNanos on parallel-");
    }

    @Test
    void anotherRecordingAddsNoFindingAndTakesNoneAway() {
        try (ConfigurableApplicationContext context = small().run()) {
            try (Recording other = new Recording()) {
                other.enable("jdk.MethodTrace").with("filter", "com.example.hound.Parking::park");
                other.enable("jdk.ThreadPark").withThreshold(Duration.ofSeconds(1));
                other.start();
                blockOnParallel();
            }

            assertThat(findings(context)).containsExactly("LockSupport#parkNanos in Parking#park");
        }
    }

    @Test
    void aFlushFailsOnceSomebodyHasStoppedTheRecording() {
        try (ConfigurableApplicationContext context = small().run()) {
            recordings().forEach(Recording::stop);

            assertThatIllegalStateException()
                    .isThrownBy(context.getBean(BlockingCallDetector.class)::flush)
                    .withMessageContaining("has been stopped");
        }
    }

    private static List<DetectedCall> listen(ConfigurableApplicationContext context) {
        List<DetectedCall> calls = new CopyOnWriteArrayList<>();
        context.getBean(BlockingCallDetector.class).addListener(calls::add);
        return calls;
    }

    private static List<Recording> recordings() {
        return FlightRecorder.getFlightRecorder().getRecordings().stream()
                .filter(recording -> recording.getName().equals("Offload"))
                .toList();
    }
}
