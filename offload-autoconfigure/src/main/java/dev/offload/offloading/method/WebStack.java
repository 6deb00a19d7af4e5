package dev.offload.offloading.method;

/** What serves the application's handlers. */
public enum WebStack {
    WEBFLUX,
    /** A request has a thread to itself, so a handler that returns a plain value runs in place. */
    SERVLET,
    NONE
}
