package dev.offload.offloading.webflux;

import dev.offload.offloading.call.Call;
import dev.offload.offloading.context.RequestFacts;
import java.util.Locale;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;
import org.springframework.context.i18n.LocaleContext;
import org.springframework.context.i18n.TimeZoneAwareLocaleContext;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.web.server.ServerWebExchange;
import reactor.util.context.ContextView;

/** A WebFlux request, as its Reactor context holds it. Nothing is worked out until a hop asks for it. */
final class CurrentRequest implements RequestFacts {

    private final ServerHttpRequest original;
    private final String idHeader;

    /** The latest that has been seen: filters may replace it. */
    volatile @Nullable ServerWebExchange exchange;

    /** The call that runs the request's route, and is to write its response. */
    volatile @Nullable Call routeCall;

    CurrentRequest(ServerHttpRequest original, String idHeader) {
        this.original = original;
        this.idHeader = idHeader;
    }

    static @Nullable CurrentRequest of(ContextView context) {
        return context.getOrDefault(RequestFacts.class, null);
    }

    static void update(ContextView context, ServerWebExchange exchange) {
        CurrentRequest request = of(context);
        if (request != null) {
            request.exchange = exchange;
        }
    }

    @Override
    public String id() {
        ServerWebExchange latest = exchange;
        ServerHttpRequest request = latest == null ? original : latest.getRequest();
        return RequestIds.choose(request.getHeaders().getFirst(idHeader), original.getId());
    }

    @Override
    public @Nullable LocaleContext locale() {
        ServerWebExchange latest = exchange;
        return latest == null ? null : new LazyLocale(latest);
    }

    private record LazyLocale(ServerWebExchange exchange) implements TimeZoneAwareLocaleContext {

        @Override
        public @Nullable Locale getLocale() {
            return exchange.getLocaleContext().getLocale();
        }

        @Override
        public @Nullable TimeZone getTimeZone() {
            return exchange.getLocaleContext() instanceof TimeZoneAwareLocaleContext zoned ? zoned.getTimeZone() : null;
        }
    }
}
