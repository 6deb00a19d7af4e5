package dev.offload.detection.reactor;

import static dev.offload.support.App.DEADLINE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.detection.findings.Culprits;
import dev.offload.detection.watchdog.WatchdogLog;
import dev.offload.support.App;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import reactor.core.Exceptions;
import reactor.core.publisher.Hooks;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

class BlockErrorDetectorTest {

    private static final String REFUSED = "Reactor refused to block";

    @Test
    void errorsReachSubscribersAsTheyDoWithoutTheHook() {
        Hooks.resetOnOperatorError();
        List<String> plain = errors();

        try (BlockErrorDetector _ = installed()) {
            assertThat(errors()).isEqualTo(plain);
        }
        assertThat(plain)
                .containsExactly(
                        "java.io.IOException: checked []",
                        "java.lang.Error: second [java.io.IOException: first]",
                        "java.lang.Error: same []");
    }

    @Test
    void severalContextsGiveOneWarningAndTheOneThatStaysOpenGoesOn() {
        try (WatchdogLog log = new WatchdogLog()) {
            try (BlockErrorDetector _ = installed()) {
                try (BlockErrorDetector _ = installed()) {
                    refuseAt(1);
                }
                refuseAt(2);
            }

            assertThat(log.containing("Place.java:1)")).hasSize(1);
            assertThat(log.containing("Place.java:2)")).hasSize(1);
        }
    }

    @Test
    void placesBeyondTheLimitGetOneLine() {
        try (WatchdogLog log = new WatchdogLog()) {
            try (BlockErrorDetector _ = installed()) {
                for (int line = 1; line <= BlockErrorDetector.MAX_PLACES + 5; line++) {
                    refuseAt(line);
                }
                log.await("Further ones get no warning");
            }

            assertThat(log.containing(REFUSED)).hasSize(BlockErrorDetector.MAX_PLACES);
            assertThat(log.containing("Further ones get no warning")).hasSize(1);
        }
    }

    @Test
    void contextThatIsClosedOrHasNoWatchdogLeavesErrorsToAnEarlierListener() {
        List<Throwable> seen = new CopyOnWriteArrayList<>();
        Consumer<Throwable> earlier = seen::add;
        OperatorErrorHook.add(earlier);
        try {
            App.nonWeb().start().close();
            try (App _ =
                    App.nonWeb().properties("offload.watchdog.enabled=false").start()) {
                refuseAt(1);
            }
        } finally {
            OperatorErrorHook.remove(earlier);
        }

        assertThat(seen).anyMatch(error -> error.getMessage().contains("not supported in thread"));
    }

    private static BlockErrorDetector installed() {
        BlockErrorDetector detector = new BlockErrorDetector(new Culprits(List.of("com.example")));
        detector.install();
        return detector;
    }

    /** A real refusal, which is made to come from that line of an application's class. */
    private static void refuseAt(int line) {
        Mono.fromRunnable(() -> {
                    try {
                        Mono.never().block();
                    } catch (IllegalStateException e) {
                        e.setStackTrace(new StackTraceElement[] {
                            e.getStackTrace()[0], new StackTraceElement("com.example.Place", "run", "Place.java", line)
                        });
                        throw e;
                    }
                })
                .subscribeOn(Schedulers.single())
                .onErrorComplete()
                .block(DEADLINE);
    }

    private static List<String> errors() {
        Mono<Object> wrapped = Mono.just(1).hide().map(_ -> {
            throw Exceptions.propagate(new IOException("checked"));
        });
        Mono<Object> afterAnother = Mono.error(new IOException("first")).doOnError(_ -> {
            throw new Error("second");
        });
        Mono<Object> rethrown = Mono.error(new Error("same")).doOnError(Error.class, error -> {
            throw error;
        });
        return Stream.of(wrapped, afterAnother, rethrown)
                .map(failing -> failing.materialize().block(DEADLINE).getThrowable())
                .map(error -> error + " " + Arrays.toString(error.getSuppressed()))
                .toList();
    }
}
