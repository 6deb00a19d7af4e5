package dev.offload.offloading.context;

import org.jspecify.annotations.Nullable;
import org.springframework.context.i18n.LocaleContext;

/** What a hop needs of the HTTP request that it serves. A request's Reactor context holds it under this class. */
public interface RequestFacts {

    /** The MDC key of the request's id, and the Reactor context key under which an application supplies its own. */
    String ID_KEY = "requestId";

    String id();

    @Nullable
    LocaleContext locale();
}
