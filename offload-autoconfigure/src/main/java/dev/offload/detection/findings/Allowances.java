package dev.offload.detection.findings;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Decides from its stack whether a blocking call is accepted. BlockHound's own allowances would not do: they are fixed
 * at installation, hold for every context in the JVM, and miss the lambdas that a method declares.
 */
public final class Allowances {

    /** A wait for a lock that is known to be shorter than this is allowed. */
    public static final Duration BRIEF_LOCK_WAIT = Duration.ofMillis(10);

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
        SimpleNames names = new SimpleNames(loader, culprits.applicationPrefixes());
        return new Allowances(
                configured.stream().map(entry -> entry.resolve(loader, names)).toList(), culprits);
    }

    public boolean allows(BlockingCall call) {
        return allows(call, culprits.find(call.frames()));
    }

    /** For a call on another thread, whose request only the caller knows. */
    public boolean allows(BlockingCall call, Culprit culprit) {
        return configured.stream().anyMatch(entry -> entry.covers(call.frames(), culprit.handler()))
                || BuiltInAllowances.allow(call, culprit);
    }
}
