package dev.offload.offloading.context;

import dev.offload.offloading.scheduler.WebRequest;
import org.jspecify.annotations.Nullable;

/** The WebFlux request that a subscriber serves. */
public interface RequestInfo extends WebRequest {
    /** The MDC key of the request's id, and the Reactor context key under which an application supplies its own. */
    String ID_KEY = "requestId";

    String id();

    /** The pattern that it matched, once that is known. */
    default @Nullable Object route() {
        return null;
    }

    /** Whether it has passed all filters, so that its handler may have started. */
    default boolean isDispatched() {
        return false;
    }

    /** True for the first caller only. */
    boolean claimFirstCall();

    /** Whether this is the subscriber with which the server subscribed to the request's handling. */
    boolean isServerSubscriber(Object subscriber);
}
