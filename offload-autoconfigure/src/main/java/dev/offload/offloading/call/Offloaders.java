package dev.offload.offloading.call;

import dev.offload.Offload;
import dev.offload.offloading.context.ContextCapture;
import dev.offload.offloading.scheduler.Pool;
import dev.offload.offloading.scheduler.Pools;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The offloader and the {@link Offload} of each scheduler, by name. */
public final class Offloaders {

    private final Pools pools;
    private final Map<String, DefaultOffload> byName = new HashMap<>();

    public Offloaders(Pools pools, ContextCapture contexts) {
        this.pools = pools;
        pools.all()
                .forEach(pool ->
                        byName.put(pool.settings().name(), new DefaultOffload(this, new Offloader(pool, contexts))));
    }

    public @Nullable Offloader find(String scheduler) {
        DefaultOffload offload = lookUp(scheduler);
        return offload == null ? null : offload.offloader;
    }

    public Offloader get(String scheduler) {
        return require(scheduler).offloader;
    }

    public Offload offload(String scheduler) {
        return require(scheduler);
    }

    private DefaultOffload require(String scheduler) {
        DefaultOffload offload = lookUp(scheduler);
        if (offload == null) {
            throw new IllegalArgumentException("No scheduler is named '" + scheduler + "'. " + adviceFor(scheduler));
        }
        return offload;
    }

    public String adviceFor(String unknown) {
        return pools.adviceFor(unknown);
    }

    private @Nullable DefaultOffload lookUp(String scheduler) {
        DefaultOffload exact = byName.get(scheduler);
        if (exact != null) {
            return exact;
        }
        Pool relaxed = pools.find(scheduler);
        return relaxed == null ? null : byName.get(relaxed.settings().name());
    }
}
