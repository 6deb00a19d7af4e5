package dev.offload.offloading.scheduler;

import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** An application's pools, by name. */
public final class Pools {

    public static final String DEFAULT = "default";

    private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    /** At shutdown, streams are ended once this many polls in a row found nothing else left. */
    private static final int IDLE_POLLS = 5;

    private final Map<String, Pool> byKey = new LinkedHashMap<>();

    public Pools(Collection<PoolSettings> settings) {
        settings.forEach(each -> byKey.put(key(each.name()), new Pool(each)));
    }

    /** The form in which names are compared. As in Boot's relaxed binding, case and separators do not count. */
    public static String key(String name) {
        return name.toLowerCase(Locale.ROOT).replaceAll("[^\\p{L}\\p{N}]", "");
    }

    public Collection<Pool> all() {
        return byKey.values();
    }

    public @Nullable Pool find(String name) {
        return byKey.get(key(name));
    }

    /** What to tell someone who asked for a name that {@link #find} does not know. */
    public String adviceFor(String unknown) {
        return "Configured: "
                + all().stream().map(pool -> pool.settings().name()).collect(Collectors.joining(", "))
                + ". Correct the name"
                + (key(unknown).isEmpty() ? "." : ", or set offload.schedulers." + unknown + ".max-concurrency.");
    }

    public void start() {
        all().forEach(Pool::start);
    }

    /** Waits for admitted work, for at most {@code timeout}, and then stops. It does not wait for endless streams. */
    public void stop(Duration timeout) {
        long deadline = System.nanoTime() + TimeUnit.NANOSECONDS.convert(timeout);
        int idlePolls = 0;
        // A task on one pool may still call another, so all of them must be idle in the same round.
        for (List<CompletableFuture<Void>> busy = busy(); !busy.isEmpty(); busy = busy()) {
            idlePolls = all().stream().allMatch(Pool::onlyAwaitsSources) ? idlePolls + 1 : 0;
            // The server has already waited for its responses.
            Predicate<OpenWork> endless = idlePolls >= IDLE_POLLS ? OpenWork::awaitsSource : OpenWork::isResponseStream;
            all().forEach(pool -> pool.rejectOpen(endless));
            long left = deadline - System.nanoTime();
            if (left <= 0 || !await(busy, Math.min(left, POLL_NANOS))) {
                break;
            }
        }
        all().forEach(Pool::stop);
    }

    /** Returns false if this thread was interrupted. */
    private static boolean await(List<CompletableFuture<Void>> busy, long nanos) {
        try {
            CompletableFuture.allOf(busy.toArray(CompletableFuture[]::new)).get(nanos, TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        } catch (TimeoutException | ExecutionException stillBusy) {
            // The caller polls again.
        }
        return true;
    }

    private List<CompletableFuture<Void>> busy() {
        return all().stream().map(Pool::drain).filter(idle -> !idle.isDone()).toList();
    }
}
