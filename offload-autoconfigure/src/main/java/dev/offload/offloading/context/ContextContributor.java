package dev.offload.offloading.context;

import io.micrometer.context.ThreadLocalAccessor;
import java.util.List;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;

/** Adds what an optional library knows of the caller to a call's context. */
public interface ContextContributor {
    /** Adds values that are at hand on the calling thread. */
    default Context contribute(Context context) {
        return context;
    }

    /** Adds values that the call has to wait for. Returns null if there are none. */
    default @Nullable Mono<Context> resolve(Context context) {
        return null;
    }

    /** The accessors that must be registered for its keys. */
    default List<ThreadLocalAccessor<?>> accessors() {
        return List.of();
    }
}
