package dev.offload.detection.watchdog;

import static dev.offload.detection.watchdog.Cause.CPU;
import static dev.offload.detection.watchdog.Cause.IO;
import static dev.offload.detection.watchdog.Cause.WAIT;
import static dev.offload.detection.watchdog.Cause.WARMUP;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.detection.findings.Culprits;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Runs of samples that a real machine gives only by chance. Each sample stands for 10 ms. */
class StallClassifierTest {

    private static final long STEP = MILLISECONDS.toNanos(10);
    private static final String OPERATOR = "reactor.core.publisher.FluxMap#onNext";
    private static final String HANDLER = "com.shop.Web#get";
    private static final String LIBRARY = "tools.jackson.Mapper#write";

    private final Culprits culprits = new Culprits(List.of("com.shop"));
    private final StallClassifier classifier = new StallClassifier(MILLISECONDS.toNanos(100));

    @Test
    void twoSamplesBlameNobody() {
        add(2, IO, 0, HANDLER);

        assertThat(result()).isEqualTo("pause none");
    }

    @Test
    void aHandlerThatGetsNoCpuIsNotBlamed() {
        add(50, CPU, 0, HANDLER);

        assertThat(result()).isEqualTo("pause none");
    }

    @Test
    void aBusyLoopIsBlamedEvenOnAQuarterOfACore() {
        add(50, CPU, STEP / 4, HANDLER);

        assertThat(result()).isEqualTo("cpu Web#get, warning");
    }

    @Test
    void workThatMovesBetweenHelpersIsOneStallOfTheBusiest() {
        for (int i = 0; i < 5; i++) {
            add(2, CPU, STEP, "com.shop.Text#parse", HANDLER);
            add(1, CPU, STEP, "com.shop.Text#split", HANDLER);
            add(1, CPU, STEP, "com.shop.Text#join", HANDLER);
            add(1, CPU, STEP, HANDLER);
        }

        assertThat(result()).isEqualTo("cpu Text#parse, warning");
    }

    @Test
    void anOverloadedLoopHasNoCulpritThoughAnApplicationsOperatorIsUnderEveryStack() {
        for (int i = 0; i < 100; i++) {
            add(1, CPU, STEP, LIBRARY, OPERATOR, "com.shop.MdcLifter#onNext");
            add(2, CPU, STEP, OPERATOR, "com.shop.MdcLifter#onNext");
            add(1, CPU, STEP, HANDLER);
            add(1, IO, 0, "ch.qos.logback.Appender#write", HANDLER);
        }

        assertThat(result()).isEqualTo("cpu unknown");
    }

    @Test
    void aLibraryThatComputesIsWarnedOfOnlyAfterTenThresholds() {
        add(50, CPU, STEP, LIBRARY);
        assertThat(result()).isEqualTo("cpu unknown");

        add(50, CPU, STEP, LIBRARY);
        assertThat(result()).isEqualTo("cpu unknown, warning");
    }

    @Test
    void coldCodeBetweenClassLoadsIsWarmUp() {
        add(20, CPU, STEP, LIBRARY, HANDLER);
        add(8, WARMUP, STEP, "java.lang.ClassLoader#loadClass", LIBRARY, HANDLER);

        assertThat(result()).isEqualTo("warmup Web#get");
    }

    @Test
    void aLongWarmUpDoesNotHideABlockingCall() {
        add(100, WARMUP, STEP, "java.lang.ClassLoader#loadClass", LIBRARY);
        add(12, WAIT, 0, HANDLER);

        assertThat(result()).isEqualTo("wait Web#get, warning");
    }

    @Test
    void theWatchdogsOwnLatenessIsNotChargedToWhatItThenSees() {
        classifier.add(sample(IO, HANDLER), 10 * STEP, 9 * STEP, 0);
        add(2, IO, 0, HANDLER);

        assertThat(result()).isEqualTo("pause none");
    }

    @Test
    void aCulpritIsFoundAfterMoreSitesThanAreKept() {
        for (int i = 0; i < 200; i++) {
            add(1, CPU, STEP, "tools.jackson.Mapper#step" + i);
        }
        add(15, IO, 0, HANDLER);

        assertThat(result()).isEqualTo("io Web#get, warning");
    }

    @Test
    void culpritsBeyondTheLimitAreOtherAndWarmUpsDoNotUseItUp() {
        StallHistory history = new StallHistory();
        for (Cause cause : List.of(WARMUP, IO)) {
            for (int i = 0; i < 300; i++) {
                history.add("loop", new Classification(cause, sample(cause, HANDLER + cause + i), true, false), STEP);
            }
        }

        assertThat(history.worstFirst()).hasSize(21 + 101);
        assertThat(history.worstFirst().subList(0, 2))
                .extracting(stalls -> stalls.culprit() + " " + stalls.cause() + " " + stalls.count())
                .containsExactly("other warmup 280", "other io 200");
    }

    private void add(int samples, Cause cause, long cpu, String... frames) {
        for (int i = 0; i < samples; i++) {
            classifier.add(sample(cause, frames), STEP, 0, cpu);
        }
    }

    private Sample sample(Cause cause, String... frames) {
        StackTraceElement[] stack = Stream.concat(Stream.of(frames), Stream.of(OPERATOR))
                .map(frame -> frame.split("#", 2))
                .map(frame -> new StackTraceElement(frame[0], frame[1], "Source.java", 1))
                .toArray(StackTraceElement[]::new);
        return new Sample(cause, culprits.find(stack), null);
    }

    private String result() {
        Classification classification = classifier.classify(true);
        return classification.cause().tag() + " " + classification.culprit()
                + (classification.warn() ? ", warning" : "");
    }
}
