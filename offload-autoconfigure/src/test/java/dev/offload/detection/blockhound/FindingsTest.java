package dev.offload.detection.blockhound;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.detection.findings.Culprits;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

@ExtendWith(OutputCaptureExtension.class)
class FindingsTest {

    private final Findings findings = new Findings(new Culprits(List.of("com.example")));
    private final Reporter reporter = new Reporter(findings);

    @Test
    void findingsBeyondTheLimitShareOneEntryAndOneWarning(CapturedOutput output) {
        reporter.start();
        IntStream.rangeClosed(1, Findings.LIMIT + 50)
                .forEach(line -> findings.add(sleepIn("com.example.A", line), true));
        reporter.close();

        assertThat(findings.snapshot())
                .hasSize(Findings.LIMIT + 1)
                .first()
                .isEqualTo(new Finding("other", "other", "other", 50, List.of()));
        assertThat(output.getOut().lines().filter(line -> line.contains("Blocking call")))
                .hasSize(Findings.LIMIT);
        assertThat(output).containsOnlyOnce("Further ones are counted as 'other'");
    }

    @Test
    void noCallIsLostBetweenThreadsOrToAListenerThatThrows() {
        AtomicLong heard = new AtomicLong();
        reporter.subscribe((call, culprit, times) -> {
            if (heard.get() == 0) {
                throw new IllegalStateException("broken on purpose");
            }
        });
        reporter.subscribe((call, culprit, times) -> heard.addAndGet(times));
        reporter.start();
        IntStream.range(0, 10_000).parallel().forEach(i -> findings.add(sleepIn("com.example.A", i % 3), true));
        reporter.close();

        assertThat(heard).hasValue(10_000);
    }

    @Test
    void callsWithNoApplicationFrameAreToldApartByTheirCaller() {
        findings.add(sleepIn("org.apache.A", 1), true);
        findings.add(sleepIn("org.apache.B", 1), true);

        assertThat(findings.snapshot()).extracting(Finding::culprit).containsExactly("unknown", "unknown");
    }

    private static BlockingCall sleepIn(String type, int line) {
        return new BlockingCall(
                "loop-1",
                List.of(
                        new StackTraceElement("java.lang.Thread", "sleep", "Thread.java", 1),
                        new StackTraceElement(type, "run", "A.java", line)),
                0);
    }
}
