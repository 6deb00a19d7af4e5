package dev.offload.soak;

import io.netty.channel.ChannelOption;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.RejectedExecutionException;
import org.springframework.http.server.reactive.ServerHttpResponseDecorator;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import reactor.core.publisher.Mono;
import reactor.netty.Connection;

/** The server's own record of each request, by the number that the client gave it. */
class Ledger implements WebFilter {
    enum Event {
        ARRIVED,
        STARTED,
        STREAM_OPENED,
        STREAM_CLOSED,
        REJECTED,
        ENDED,
        /** Seen directly below {@code Offload.call}, as is {@link #RETURNED}. */
        CALLED,
        RETURNED
    }

    private final Map<Integer, List<Event>> events = new ConcurrentHashMap<>();

    void note(int id, Event event) {
        of(id).add(event);
    }

    List<Event> of(int id) {
        return events.computeIfAbsent(id, first -> new CopyOnWriteArrayList<>());
    }

    long count(Event event) {
        return events.values().stream().filter(seen -> seen.contains(event)).count();
    }

    void clear() {
        events.clear();
    }

    @Override
    public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
        // The kernel would otherwise take a slow reader's whole response.
        Connection connection = ServerHttpResponseDecorator.getNativeResponse(exchange.getResponse());
        connection.channel().config().setOption(ChannelOption.SO_SNDBUF, 16 * 1024);
        int id = Integer.parseInt(exchange.getRequest().getQueryParams().getFirst("id"));
        note(id, Event.ARRIVED);
        return chain.filter(exchange)
                .doOnError(RejectedExecutionException.class, rejection -> note(id, Event.REJECTED))
                .doFinally(signal -> note(id, Event.ENDED));
    }
}
