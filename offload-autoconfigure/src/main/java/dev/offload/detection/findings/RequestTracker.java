package dev.offload.detection.findings;

import org.jspecify.annotations.Nullable;

/** Tells which handler's request one thread is working for. Any thread may ask. */
public interface RequestTracker {

    RequestTracker NONE = () -> null;

    /** Null if the thread has no request, or the request has not been mapped to a handler. */
    @Nullable
    String handler();
}
