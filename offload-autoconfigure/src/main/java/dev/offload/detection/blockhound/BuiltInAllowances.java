package dev.offload.detection.blockhound;

import dev.offload.detection.findings.Culprits;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** What a healthy service does on its loops. None of it covers application code that runs inside it. */
final class BuiltInAllowances {

    static final List<AllowEntry> METHODS = Stream.of(
                    // These two read /dev/urandom, which never waits. The "strong" generator is another class.
                    "java.util.UUID#randomUUID",
                    "sun.security.provider.NativePRNG#engineNextBytes",
                    // These two read the class path once and cache the result. Bean validation uses both.
                    "java.util.ResourceBundle#getBundle",
                    "jakarta.persistence.spi.PersistenceProviderResolverHolder$DefaultPersistenceProviderResolver"
                            + "#getPersistenceProviders",
                    // Under lazy initialisation the first request creates the beans.
                    "org.springframework.beans.factory.support.DefaultSingletonBeanRegistry#getSingleton",
                    // An idle thread. BlockHound's allowances miss one that was already idle during installation.
                    TimerAllowances.QUEUE + "#take",
                    TimerAllowances.QUEUE + "#poll")
            .map(AllowEntry::parse)
            .toList();

    /** Their locks guard queues, caches and counters in memory, and are not held across a query or a request. */
    static final List<String> BRIEF_LOCK_OWNERS = List.of(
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

    private static final List<String> LOCKING =
            List.of("java.util.concurrent.locks.", "jdk.internal.misc.Unsafe", "java.lang.Thread");

    // Not await, park or sleep, which wait for other work to end.
    private static final Set<String> ACQUISITIONS = Set.of("lock", "lockInterruptibly", "onSpinWait", "yield");

    private BuiltInAllowances() {}

    static boolean cover(List<StackTraceElement> frames, Culprits culprits) {
        if (takesBriefLock(frames)) {
            return true;
        }
        for (int i = 0; i < frames.size(); i++) {
            StackTraceElement frame = frames.get(i);
            // A static initialiser runs once, like the class loading that BlockHound itself allows.
            if (frame.getMethodName().equals("<clinit>") || METHODS.stream().anyMatch(entry -> entry.matches(frame))) {
                return !culprits.find(frames.subList(0, i + 1).toArray(StackTraceElement[]::new))
                        .isKnown();
            }
        }
        return false;
    }

    private static boolean takesBriefLock(List<StackTraceElement> frames) {
        int owner =
                (int) frames.stream().takeWhile(frame -> isIn(LOCKING, frame)).count();
        return owner > 0
                && owner < frames.size()
                && ACQUISITIONS.contains(frames.get(owner - 1).getMethodName())
                && isIn(BRIEF_LOCK_OWNERS, frames.get(owner));
    }

    private static boolean isIn(List<String> prefixes, StackTraceElement frame) {
        return prefixes.stream().anyMatch(frame.getClassName()::startsWith);
    }
}
