package dev.offload.offloading.websocket;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.web.cors.CorsConfiguration;
import org.springframework.web.cors.reactive.CorsConfigurationSource;
import org.springframework.web.reactive.socket.WebSocketHandler;
import org.springframework.web.reactive.socket.WebSocketSession;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** Stands in for the handler of an annotated {@code @Bean} method, with all that Spring asks a handler for. */
class OffloadedHandler implements WebSocketHandler {
    private final WebSocketHandler original;
    private final WebSocketHandler offloaded;

    private OffloadedHandler(WebSocketHandler original, WebSocketHandler offloaded) {
        this.original = original;
        this.offloaded = offloaded;
    }

    static WebSocketHandler of(WebSocketHandler original, WebSocketHandler offloaded) {
        return original instanceof CorsConfigurationSource cors
                ? new WithCors(original, offloaded, cors)
                : new OffloadedHandler(original, offloaded);
    }

    @Override
    public List<String> getSubProtocols() {
        return original.getSubProtocols();
    }

    @Override
    public Mono<Void> handle(WebSocketSession session) {
        return offloaded.handle(session);
    }

    private static final class WithCors extends OffloadedHandler implements CorsConfigurationSource {
        private final CorsConfigurationSource cors;

        WithCors(WebSocketHandler original, WebSocketHandler offloaded, CorsConfigurationSource cors) {
            super(original, offloaded);
            this.cors = cors;
        }

        @Override
        public @Nullable CorsConfiguration getCorsConfiguration(ServerWebExchange exchange) {
            return cors.getCorsConfiguration(exchange);
        }
    }
}
