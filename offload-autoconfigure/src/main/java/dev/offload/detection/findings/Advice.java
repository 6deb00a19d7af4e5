package dev.offload.detection.findings;

import dev.offload.util.MethodNames;
import java.util.List;

/** The fix that a warning gives for code that holds up an event loop, whichever detector found it. */
public final class Advice {

    private static final String OR_WRAP = " with @Blocking, or wrap the call in Offload.call.";
    private static final String WRAP_IN_FLAT_MAP = "Wrap the call in Offload.call, inside a flatMap.";

    /** Where a framework invokes a handler or a filter. */
    private static final List<String> DISPATCHERS = List.of(
            "org.springframework.web.reactive.result.method.InvocableHandlerMethod",
            "org.springframework.web.reactive.function.server.support.HandlerFunctionAdapter",
            "org.springframework.web.server.handler.DefaultWebFilterChain",
            "org.springframework.cloud.gateway.handler.FilteringWebHandler",
            "org.springframework.graphql.data.method.",
            "org.springframework.messaging.handler.invocation.");

    /**
     * The operators with which WebFlux looks for a request's handler, innermost first. Work that the handler has
     * deferred is subscribed to inside them, after the frames of {@link #DISPATCHERS} have returned.
     */
    private static final List<String> HANDLER_LOOKUP = List.of(
            "reactor.core.publisher.MonoNext",
            "reactor.core.publisher.FluxConcatMap",
            "reactor.core.publisher.FluxIterable");

    /** Sources that signal on a thread of their own. */
    private static final List<String> BOUNDARIES = List.of(
            "reactor.core.publisher.MonoDelay",
            "reactor.core.publisher.FluxInterval",
            "reactor.core.publisher.FluxPublishOn",
            "reactor.core.publisher.MonoPublishOn",
            "reactor.core.publisher.FluxSubscribeOn",
            "reactor.core.publisher.MonoSubscribeOn",
            "reactor.core.publisher.MonoCompletionStage",
            "reactor.netty.http.client.",
            "io.lettuce.",
            "io.r2dbc.",
            "com.mongodb.",
            "io.grpc.");

    private Advice() {}

    /** One or two sentences. */
    public static String forCulprit(Culprit culprit) {
        return culprit.infrastructure()
                .map(shared -> "All handlers share " + shared.type() + ", so fix it there. " + shared.fix())
                .or(() -> culprit.annotatedFrame().map(frame -> forAnnotated(culprit.nameOf(frame), frame)))
                .orElseGet(() -> forPlace(culprit));
    }

    private static String forAnnotated(String method, StackTraceElement frame) {
        boolean lambda = !MethodNames.declaringMethod(frame.getMethodName()).equals(frame.getMethodName());
        return lambda
                ? hasLeftScheduler(method)
                : method + " has @Blocking, but this call did not go through its bean. Call it from another bean, or"
                        + " wrap the call in Offload.call.";
    }

    private static String hasLeftScheduler(String method) {
        return method + " has @Blocking, but an asynchronous step has moved this code off its scheduler. "
                + WRAP_IN_FLAT_MAP;
    }

    private static String forPlace(Culprit culprit) {
        Handler handler = culprit.servedHandler();
        if (handler != null && handler.library()) {
            // Not one of our schedulers, from which a request returns to its loop before the handler starts.
            return handler.name() + " is a library's, so you cannot annotate it. Put a WebFilter ahead of it that"
                    + " returns chain.filter(exchange).subscribeOn(Schedulers.boundedElastic()) for its requests.";
        }
        if (handler != null && handler.scheduler() != null) {
            return hasLeftScheduler(handler.name());
        }
        if (handler == null && !culprit.isKnown()) {
            return culprit.component().orElse("A library") + " blocks with no application code on the stack. Have it do"
                    + " this work at start-up, or add subscribeOn(offload.scheduler()) to the publisher that it returns.";
        }
        if (followsBoundary(culprit)) {
            return "This code follows an asynchronous step, and runs on that step's thread. " + WRAP_IN_FLAT_MAP;
        }
        return handler == null
                ? "Wrap the call in Offload.call, and continue from the Mono that it returns."
                : forHandler(handler);
    }

    private static String forHandler(Handler handler) {
        return switch (handler.kind()) {
            case MAPPED -> "Annotate the handler " + handler.name() + OR_WRAP;
            case ROUTES -> "Annotate the @Bean method " + handler.name() + OR_WRAP;
            case FILTER -> "Annotate the filter " + handler.name() + OR_WRAP;
            case LISTENER ->
                "The listener " + handler.name() + " runs on the thread that calls it. Wrap the call in Offload.run,"
                        + " and subscribe to that.";
        };
    }

    /** A step ahead of the handler, such as Spring Security's, does not count: {@code @Blocking} takes effect after it. */
    private static boolean followsBoundary(Culprit culprit) {
        int matched = 0;
        for (StackTraceElement frame : culprit.callers()) {
            if (frame.getClassName().startsWith(HANDLER_LOOKUP.get(matched))) {
                matched++;
            }
            if (matched == HANDLER_LOOKUP.size() || Libraries.isIn(frame, DISPATCHERS)) {
                return false;
            }
            if (Libraries.isIn(frame, BOUNDARIES)) {
                return true;
            }
        }
        return false;
    }
}
