package dev.offload.detection.findings;

import static dev.offload.support.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.metrics.BlockHoundMeters;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.slf4j.LoggerFactory;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

@ExtendWith(OutputCaptureExtension.class)
class FindingsTest {

    private final AsyncLog log = new AsyncLog(LoggerFactory.getLogger(FindingsTest.class), "findings-test");
    private final Findings findings = new Findings(new Culprits(List.of("com.example")), log);
    private final BlockHoundMeters meters = new BlockHoundMeters(findings);
    private final MeterRegistry registry = new SimpleMeterRegistry();

    @AfterEach
    void stop() {
        log.close();
    }

    @Test
    void refusedBlockIsLoggedAsTheApplicationMayCatchIt(CapturedOutput output) {
        StackTraceElement caller = new StackTraceElement("com.example.A", "price", "A.java", 1);
        findings.add(
                new BlockingCall(
                        BlockingCall.REFUSED_BLOCK, "loop-1", List.of(caller), caller, List.of(), Instant.EPOCH, null),
                true);
        log.close();

        assertThat(output).contains("Blocking call block() on loop-1 in A#price");
    }

    @Test
    void findingsBeyondTheLimitShareOneEntryAndOneWarning(CapturedOutput output) {
        IntStream.rangeClosed(1, Findings.LIMIT + 50)
                .forEach(line -> findings.add(sleepIn("com.example.A", line), true));
        log.close();

        assertThat(findings.snapshot())
                .hasSize(Findings.LIMIT + 1)
                .first()
                .isEqualTo(new Finding("other", "other", "other", "other", 50, List.of()));
        assertThat(output.getOut().lines().filter(line -> line.contains("Blocking call")))
                .hasSize(Findings.LIMIT);
        assertThat(output).containsOnlyOnce("Further ones are counted as 'other'");
    }

    @Test
    void noCallIsLostBetweenThreadsOrToAListenerThatThrows() {
        findings.addListener(snapshot -> {
            throw new IllegalStateException("broken on purpose");
        });
        meters.bindTo(registry);

        IntStream.range(0, 10_000).parallel().forEach(i -> findings.add(sleepIn("com.example.A", i % 3), true));
        log.close();

        assertThat(findings.snapshot()).extracting(Finding::count).containsExactly(3_334L, 3_333L, 3_333L);
        assertThat(count(registry)).isEqualTo(10_000);
    }

    @Test
    void aRegistryThatIsBoundLateOrTwiceGetsTheExactCount() {
        meters.bindTo(registry);
        IntStream.range(0, 20).forEach(i -> findings.add(sleepIn("com.example.A", 1), true));
        eventually(() -> assertThat(count(registry)).isEqualTo(20));
        MeterRegistry late = new SimpleMeterRegistry();

        meters.bindTo(late);
        meters.bindTo(late);
        log.close();

        assertThat(count(late)).isEqualTo(20);
        assertThat(count(registry)).isEqualTo(20);
    }

    @Test
    void aThreadsNameCannotForgeALogLine(CapturedOutput output) {
        findings.add(sleepIn("com.example.A", 1, "loop\nforged"), true);
        log.close();

        assertThat(output).contains("Blocking call Thread#sleep on loop?forged in A#run");
    }

    @Test
    void callsWithNoApplicationFrameAreToldApartByTheirCaller() {
        findings.add(sleepIn("org.apache.A", 1), true);
        findings.add(sleepIn("org.apache.B", 1), true);

        assertThat(findings.snapshot()).extracting(Finding::culprit).containsExactly("unknown", "unknown");
    }

    private static double count(MeterRegistry registry) {
        return registry.find("offload.blockhound.findings").counters().stream()
                .mapToDouble(counter -> counter.count())
                .sum();
    }

    private static BlockingCall sleepIn(String type, int line) {
        return sleepIn(type, line, "loop-1");
    }

    private static BlockingCall sleepIn(String type, int line, String thread) {
        StackTraceElement caller = new StackTraceElement(type, "run", "A.java", line);
        return new BlockingCall("Thread#sleep", thread, List.of(caller), caller, List.of(), Instant.EPOCH, null);
    }
}
