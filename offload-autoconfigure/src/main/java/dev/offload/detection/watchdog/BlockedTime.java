package dev.offload.detection.watchdog;

import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.offload.detection.findings.Culprit;
import dev.offload.util.BoundedNames;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;

/**
 * Adds up the time for which each handler has blocked a loop. A handler's time is held back until it has stalled a loop
 * or has been seen blocking repeatedly, so that work done once accuses nobody. Only the watchdog's thread writes.
 */
final class BlockedTime {

    private static final int MIN_CALLS = 3;
    private static final long MIN_SPAN = SECONDS.toNanos(1);
    private static final long FORGET_AFTER = MINUTES.toNanos(5);
    private static final int MAX_WITHOUT_HANDLER = 100;

    /** Receives the time that is no longer held back. */
    interface Listener {

        void charged(String group, Cause cause, String handler, long nanos);

        /** Called once for a handler, and not if a stall of its has been warned of. */
        void blocksRepeatedly(Thread thread, Sample sample);
    }

    private final long threshold;
    private final LongSupplier clock;
    private final Listener listener;
    private final BoundedNames withoutHandler = new BoundedNames(MAX_WITHOUT_HANDLER);

    // Both have at most one entry for each of the application's handlers, and those for code without one.
    private final Map<String, Account> accounts = new HashMap<>();
    private final Map<String, Long> totals = new ConcurrentHashMap<>();

    BlockedTime(long threshold, LongSupplier clock, Listener listener) {
        this.threshold = threshold;
        this.clock = clock;
        this.listener = listener;
    }

    /** {@code callAge} is the time since the first sample of the same call, and 0 for that one. */
    void sampled(Thread thread, String group, Sample sample, long callAge, long nanos) {
        long now = clock.getAsLong();
        Account account = accountOf(sample);
        if (!account.confirmed && (account.calls == 0 || now - account.lastSeen > FORGET_AFTER)) {
            account.restart(now);
        }
        account.lastSeen = now;
        account.heldBack.merge(new Item(group, sample.cause()), nanos, Long::sum);
        if (callAge == 0) {
            account.calls++;
        }
        if (!account.warned && account.calls >= MIN_CALLS && now - account.firstSeen >= MIN_SPAN) {
            account.warned = true;
            listener.blocksRepeatedly(thread, sample);
        }
        if (account.confirmed || account.warned || callAge >= threshold) {
            release(account);
        }
    }

    /** The sample is that of a stall which the log has warned of. */
    void stalling(Sample sample) {
        Account account = accountOf(sample);
        account.warned = true;
        release(account);
    }

    /** Charges such a stall, which began at {@code start}, unless it is of a kind that has been sampled all along. */
    void stalled(String group, Sample sample, Cause cause, long start, long nanos) {
        Account account = accountOf(sample);
        if (!cause.isBlocked() || account.calls == 0 || account.lastSeen - start < 0) {
            account.heldBack.merge(new Item(group, cause), nanos, Long::sum);
        }
        stalling(sample);
    }

    /** In nanoseconds, by handler. May be called from any thread. */
    Map<String, Long> totals() {
        return Map.copyOf(totals);
    }

    private Account accountOf(Sample sample) {
        Culprit culprit = sample.culprit();
        String handler = culprit.isInSharedInfrastructure() ? Culprit.UNKNOWN : culprit.handler();
        String key = handler.equals(Culprit.UNKNOWN) ? handler + " " + withoutHandler.admit(sample.site()) : handler;
        return accounts.computeIfAbsent(key, _ -> new Account(handler));
    }

    private void release(Account account) {
        account.confirmed = true;
        account.heldBack.forEach((item, nanos) -> {
            totals.merge(account.handler, nanos, Long::sum);
            listener.charged(item.group(), item.cause(), account.handler, nanos);
        });
        account.heldBack.clear();
    }

    private record Item(String group, Cause cause) {}

    private static final class Account {
        final String handler;
        final Map<Item, Long> heldBack = new HashMap<>();
        long calls;
        long firstSeen;
        long lastSeen;
        boolean confirmed;
        boolean warned;

        Account(String handler) {
            this.handler = handler;
        }

        void restart(long now) {
            heldBack.clear();
            calls = 0;
            firstSeen = now;
        }
    }
}
