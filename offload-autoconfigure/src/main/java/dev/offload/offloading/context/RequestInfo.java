package dev.offload.offloading.context;

/** The WebFlux request that a subscriber serves. */
public interface RequestInfo {
    /** The MDC key of the request's id, and the Reactor context key under which an application supplies its own. */
    String ID_KEY = "requestId";

    String id();

    /** Whether this is the subscriber with which the server subscribed to the request's handling. */
    boolean isServerSubscriber(Object subscriber);
}
