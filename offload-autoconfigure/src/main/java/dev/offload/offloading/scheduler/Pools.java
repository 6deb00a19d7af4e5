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
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** An application's pools, by name. */
public final class Pools {

    public static final String DEFAULT = "default";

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

    /** Waits for admitted work, for at most {@code timeout}, and then stops. */
    public void stop(Duration timeout) {
        long deadline = System.nanoTime() + TimeUnit.NANOSECONDS.convert(timeout);
        try {
            // A task on one pool may still call another, so all of them must be idle in the same round.
            for (List<CompletableFuture<Void>> busy = busy(); !busy.isEmpty(); busy = busy()) {
                CompletableFuture.allOf(busy.toArray(CompletableFuture[]::new))
                        .get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (TimeoutException | ExecutionException e) {
            // Each pool reports what it leaves unfinished.
        }
        all().forEach(Pool::stop);
    }

    private List<CompletableFuture<Void>> busy() {
        return all().stream().map(Pool::drain).filter(idle -> !idle.isDone()).toList();
    }
}
