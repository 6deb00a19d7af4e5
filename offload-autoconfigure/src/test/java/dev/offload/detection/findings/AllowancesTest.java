package dev.offload.detection.findings;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.slf4j.helpers.NOPLogger;

/** The rules that depend on a length or a stack which a real call cannot be made to have. */
class AllowancesTest {

    private static final String LOCK = "java.util.concurrent.locks.ReentrantLock#lock";

    private final Culprits culprits = new Culprits(List.of("com.example"));
    private final Allowances allowances = Allowances.parse(List.of(), culprits);

    @ParameterizedTest
    @CsvSource({"com.example.Cache#get, 9, true", "com.example.Cache#get, 10, false", "org.apache.Cache#get, 500, true"
    })
    void aLockWaitCountsFromTenMillisecondsUnlessALibraryTakesTheLock(String taker, long millis, boolean allowed) {
        assertThat(allowances.allows(call(Duration.ofMillis(millis), LOCK, taker, "com.example.Orders#place")))
                .isEqualTo(allowed);
    }

    @Test
    void aLockWaitOfUnknownLengthIsAFindingThatNoListenerGets() {
        BlockingCall call = call(null, LOCK, "com.example.Cache#get");
        List<DetectedCall> heard = new ArrayList<>();
        try (AsyncLog log = new AsyncLog(NOPLogger.NOP_LOGGER, "allowances-test")) {
            Findings findings = new Findings(culprits, log);
            findings.addCallListener(heard::add);

            findings.add(call, true);

            assertThat(allowances.allows(call)).isFalse();
            assertThat(findings.snapshot()).hasSize(1);
            assertThat(heard).isEmpty();
        }
    }

    @Test
    void anUnlistedLibrarysStaticInitialiserIsAllowed() {
        BlockingCall call = call(
                null,
                "java.io.FileOutputStream#write",
                "net.unlisted.Native#load",
                "net.unlisted.Codec#<clinit>",
                "com.example.Orders#place");

        assertThat(allowances.allows(call)).isTrue();
    }

    @Test
    void aHandlersAllowanceDoesNotCoverItsNamesakeInAnotherPackage() {
        AllowEntry entry = AllowEntry.parse("com.example.sales.Orders#place");

        assertThat(entry.covers(frames("com.example.Stock#reserve"), "Orders#place"))
                .isTrue();
        assertThat(entry.covers(frames("com.example.billing.Orders#place"), "Orders#place"))
                .isFalse();
    }

    private static BlockingCall call(Duration duration, String... methods) {
        List<StackTraceElement> frames = frames(methods);
        return new BlockingCall("Some#call", "loop-1", frames, frames.get(1), List.of(), Instant.EPOCH, duration);
    }

    private static List<StackTraceElement> frames(String... methods) {
        return Stream.of(methods)
                .map(method -> method.split("#", -1))
                .map(parts -> new StackTraceElement(parts[0], parts[1], "A.java", 1))
                .toList();
    }
}
