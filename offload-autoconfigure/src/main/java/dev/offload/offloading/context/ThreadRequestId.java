package dev.offload.offloading.context;

import org.jspecify.annotations.Nullable;

/** Where requests have a thread each: the id of the one that the current thread is serving. */
public interface ThreadRequestId {

    @Nullable
    String currentRequestId();
}
