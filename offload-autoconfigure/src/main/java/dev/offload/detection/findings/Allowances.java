package dev.offload.detection.findings;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides from its stack whether a blocking call is accepted. BlockHound's own allowances would not do: they are fixed
 * at installation, hold for every context in the JVM, and miss the lambdas that a method declares.
 */
public final class Allowances {

    private static final List<AllowEntry> BUILT_IN = Stream.of(
                    // These two read /dev/urandom, which never waits. The "strong" generator is another class.
                    "java.util.UUID#randomUUID",
                    "sun.security.provider.NativePRNG#engineNextBytes",
                    // These two read the class path once and cache the result. Bean validation uses both.
                    "java.util.ResourceBundle#getBundle",
                    "jakarta.persistence.spi.PersistenceProviderResolverHolder$DefaultPersistenceProviderResolver"
                            + "#getPersistenceProviders",
                    // Under lazy initialisation the first request creates the beans.
                    "org.springframework.beans.factory.support.DefaultSingletonBeanRegistry#getSingleton",
                    // An idle thread. BlockHound's allowances miss one that entered these before the installation.
                    "java.util.concurrent.ScheduledThreadPoolExecutor$DelayedWorkQueue#take",
                    "java.util.concurrent.ScheduledThreadPoolExecutor$DelayedWorkQueue#poll")
            .map(AllowEntry::parse)
            .toList();

    /** Their locks guard queues, caches and counters in memory, and are not held across a query or a request. */
    private static final List<String> BRIEF_LOCK_OWNERS = List.of(
            "java.util.concurrent.",
            "reactor.",
            "io.netty.",
            "org.apache.coyote.",
            "org.springframework.util.function.SingletonSupplier",
            "com.fasterxml.jackson.",
            "tools.jackson.",
            "org.hibernate.validator.",
            "io.micrometer.",
            "io.prometheus.",
            "dev.offload.");

    private static final List<String> LOCK_INTERNALS =
            List.of("java.util.concurrent.locks.", "jdk.internal.misc.Unsafe", "java.lang.Thread");

    // Not await, park or sleep, which wait for other work to end.
    private static final Set<String> LOCK_METHODS = Set.of("lock", "lockInterruptibly", "onSpinWait", "yield");

    private final List<AllowEntry> configured;
    private final Culprits culprits;

    private Allowances(List<AllowEntry> configured, Culprits culprits) {
        this.configured = configured;
        this.culprits = culprits;
    }

    /**
     * The built-in allowances and {@code entries}. Loads no class.
     *
     * @throws IllegalArgumentException if an entry is malformed
     */
    public static Allowances parse(List<String> entries, Culprits culprits) {
        return new Allowances(entries.stream().map(AllowEntry::parse).toList(), culprits);
    }

    /**
     * Checks the entries against their classes.
     *
     * @throws IllegalArgumentException if no stack could match an entry
     */
    public Allowances resolve(@Nullable ClassLoader loader) {
        return new Allowances(
                configured.stream().map(entry -> entry.resolve(loader)).toList(), culprits);
    }

    public boolean allows(BlockingCall call) {
        List<StackTraceElement> frames = call.frames();
        return frames.stream().anyMatch(frame -> matches(configured, frame))
                || takesBriefLock(frames)
                || isInsideBuiltIn(frames);
    }

    /** A built-in allowance does not cover application code that runs inside it. */
    private boolean isInsideBuiltIn(List<StackTraceElement> frames) {
        for (int i = 0; i < frames.size(); i++) {
            // A static initialiser runs once, like the class loading that BlockHound itself allows.
            if (frames.get(i).getMethodName().equals("<clinit>") || matches(BUILT_IN, frames.get(i))) {
                return !culprits.find(frames.subList(0, i + 1)).isKnown();
            }
        }
        return false;
    }

    private static boolean takesBriefLock(List<StackTraceElement> frames) {
        int owner = (int) frames.stream()
                .takeWhile(frame -> Libraries.isIn(frame, LOCK_INTERNALS))
                .count();
        return owner > 0
                && owner < frames.size()
                && LOCK_METHODS.contains(frames.get(owner - 1).getMethodName())
                && Libraries.isIn(frames.get(owner), BRIEF_LOCK_OWNERS);
    }

    private static boolean matches(List<AllowEntry> entries, StackTraceElement frame) {
        return entries.stream().anyMatch(entry -> entry.matches(frame));
    }
}
