package dev.offload.offloading.kotlin;

import dev.offload.offloading.call.Call;
import dev.offload.offloading.web.HandlerCallListener;
import java.util.Map;
import kotlin.coroutines.CoroutineContext;
import kotlin.coroutines.EmptyCoroutineContext;
import org.springframework.web.server.CoWebFilter;

/**
 * Gives the call's dispatcher to the coroutines that WebFlux starts for an offloaded request: controller methods, {@code
 * coRouter}'s handlers and exception handlers. WebFlux takes their context from the attribute that {@link CoWebFilter} sets.
 */
public final class HandlerCoroutines implements HandlerCallListener {
    @Override
    public void entered(Call call, Map<String, Object> attributes) {
        String name = CoWebFilter.COROUTINE_CONTEXT_ATTRIBUTE;
        CoroutineContext ofFilters = (CoroutineContext) attributes.get(name);
        CoroutineContext own = CallDispatcher.contextFor(
                call, call.context(), ofFilters == null ? EmptyCoroutineContext.INSTANCE : ofFilters);
        attributes.put(name, own);
        // What runs for the request afterwards, such as a CoWebExceptionHandler, is not part of the call.
        call.onEnd(() -> attributes.computeIfPresent(name, (key, current) -> current == own ? ofFilters : current));
    }
}
