package dev.offload.offloading.call;

import dev.offload.Offload;
import dev.offload.offloading.context.ContextCapture;
import dev.offload.offloading.scheduler.Pool;
import dev.offload.offloading.scheduler.Pools;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The hop and the {@link Offload} of each scheduler, by name. */
public final class Hops {

    private final Pools pools;
    private final Map<String, HopOffload> byName = new HashMap<>();

    public Hops(Pools pools, ContextCapture contexts) {
        this.pools = pools;
        pools.all().forEach(pool -> byName.put(pool.settings().name(), new HopOffload(this, new Hop(pool, contexts))));
    }

    public @Nullable Hop find(String scheduler) {
        HopOffload offload = lookUp(scheduler);
        return offload == null ? null : offload.hop;
    }

    public Hop get(String scheduler) {
        return require(scheduler).hop;
    }

    public Offload offload(String scheduler) {
        return require(scheduler);
    }

    private HopOffload require(String scheduler) {
        HopOffload offload = lookUp(scheduler);
        if (offload == null) {
            throw new IllegalArgumentException("No scheduler is named '" + scheduler + "'. " + adviceFor(scheduler));
        }
        return offload;
    }

    public String adviceFor(String unknown) {
        return pools.adviceFor(unknown);
    }

    private @Nullable HopOffload lookUp(String scheduler) {
        HopOffload exact = byName.get(scheduler);
        if (exact != null) {
            return exact;
        }
        Pool relaxed = pools.find(scheduler);
        return relaxed == null ? null : byName.get(relaxed.settings().name());
    }
}
