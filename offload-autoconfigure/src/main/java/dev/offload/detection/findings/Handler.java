package dev.offload.detection.findings;

import org.jspecify.annotations.Nullable;

/**
 * A method through which work enters the application.
 *
 * @param name {@code OrderController#place}, which covers the method's overloads and lambdas. The class has its full
 *     name if another class with handlers has the same simple name.
 * @param library whether its class is a library's, which the user cannot annotate
 * @param scheduler null unless {@code @Blocking} offloads it
 */
public record Handler(
        String name, Kind kind, boolean library, @Nullable String scheduler) {

    /** What the method is to its framework. */
    public enum Kind {
        /** A controller's mapped method, a handler function or a WebSocket handler. */
        MAPPED,
        /** A {@code @Bean} method that returns routes. */
        ROUTES,
        FILTER,
        LISTENER
    }

    /** Whether requests are mapped to it. */
    public boolean isMapped() {
        return kind == Kind.MAPPED || kind == Kind.ROUTES;
    }
}
