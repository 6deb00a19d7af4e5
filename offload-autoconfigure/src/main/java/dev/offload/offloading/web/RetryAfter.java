package dev.offload.offloading.web;

import dev.offload.OffloadRejectedException;
import dev.offload.offloading.call.Call;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Invites a client to retry a rejected request, but only if its handler never started, and so had no effect. */
public final class RetryAfter {
    public static final String HEADER = "Retry-After";
    public static final String SECONDS = "1";

    private volatile @Nullable Call started;

    /** Wraps the handler, to see it start. */
    public <T> Function<Call, T> observe(Function<Call, T> handler) {
        return call -> {
            started = call;
            return handler.apply(call);
        };
    }

    public boolean appliesTo(Throwable error) {
        Call call = started;
        return (call == null || call.wasRejectedWhileBinding()) && error instanceof OffloadRejectedException;
    }
}
