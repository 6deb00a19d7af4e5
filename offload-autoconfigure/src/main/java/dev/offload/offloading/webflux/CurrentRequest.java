package dev.offload.offloading.webflux;

import dev.offload.offloading.call.Call;
import dev.offload.offloading.context.Caller;
import dev.offload.offloading.context.RequestInfo;
import dev.offload.offloading.web.RequestIds;
import java.util.Locale;
import java.util.Map;
import java.util.TimeZone;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.springframework.context.i18n.LocaleContextThreadLocalAccessor;
import org.springframework.context.i18n.TimeZoneAwareLocaleContext;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.web.reactive.HandlerMapping;
import org.springframework.web.server.ServerWebExchange;
import reactor.util.context.Context;
import reactor.util.context.ContextView;

/** A WebFlux request, as its Reactor context holds it. Its id and its locale are worked out when they are needed. */
final class CurrentRequest implements RequestInfo, TimeZoneAwareLocaleContext {
    private final ServerHttpRequest original;
    private final String idHeader;

    /** The latest that has been seen: filters may replace it. */
    private volatile @Nullable ServerWebExchange exchange;

    private volatile @Nullable String id;
    private volatile boolean finished;
    private final AtomicBoolean hasCall = new AtomicBoolean();

    /** The call that runs the request's route, and is to write its response. */
    volatile @Nullable Call routeCall;

    /** Recorded only without automatic propagation. */
    volatile @Nullable Object serverSubscriber;

    CurrentRequest(ServerHttpRequest original, String idHeader) {
        this.original = original;
        this.idHeader = idHeader;
    }

    static @Nullable CurrentRequest of(ContextView context) {
        return Caller.requestOf(context) instanceof CurrentRequest request ? request : null;
    }

    static void update(ContextView context, ServerWebExchange exchange) {
        CurrentRequest request = of(context);
        if (request != null) {
            request.setExchange(exchange);
        }
    }

    Context putInto(Context context) {
        Context own = new Caller(this, null, Map.of()).putInto(context);
        return own.hasKey(LocaleContextThreadLocalAccessor.KEY)
                ? own
                : own.put(LocaleContextThreadLocalAccessor.KEY, this);
    }

    @Nullable
    ServerWebExchange exchange() {
        return exchange;
    }

    /** A filter may have added the id's header. */
    void setExchange(ServerWebExchange latest) {
        exchange = latest;
        if (latest.getRequest() != original) {
            id = null;
        }
    }

    @Override
    public String id() {
        String known = id;
        if (known == null) {
            ServerWebExchange latest = exchange;
            ServerHttpRequest request = latest == null ? original : latest.getRequest();
            known = RequestIds.choose(request.getHeaders().getFirst(idHeader), original.getId());
            id = known;
        }
        return known;
    }

    @Override
    public @Nullable Object route() {
        ServerWebExchange latest = exchange;
        return latest == null ? null : latest.getAttribute(HandlerMapping.BEST_MATCHING_PATTERN_ATTRIBUTE);
    }

    @Override
    public boolean isDispatched() {
        ServerWebExchange latest = exchange;
        return latest != null && DispatchFilter.isDispatched(latest);
    }

    void finish() {
        finished = true;
    }

    @Override
    public boolean isFinished() {
        return finished;
    }

    @Override
    public boolean claimFirstCall() {
        return !hasCall.getAndSet(true);
    }

    @Override
    public boolean isServerSubscriber(Object subscriber) {
        return subscriber == serverSubscriber;
    }

    @Override
    public @Nullable Locale getLocale() {
        ServerWebExchange latest = exchange;
        return latest == null ? null : latest.getLocaleContext().getLocale();
    }

    @Override
    public @Nullable TimeZone getTimeZone() {
        ServerWebExchange latest = exchange;
        return latest != null && latest.getLocaleContext() instanceof TimeZoneAwareLocaleContext zoned
                ? zoned.getTimeZone()
                : null;
    }
}
