package dev.offload.offloading.web;

import dev.offload.offloading.call.Call;
import java.util.Map;

/** Prepares a request for the call that handles it. These beans are created before all others. */
public interface HandlerCallListener {
    /**
     * Called on the call's thread, before a controller method or a router's handler, and again before a route's response
     * is written. {@link Call#onEnd} tells when that part is over.
     */
    void entered(Call call, Map<String, Object> attributes);
}
