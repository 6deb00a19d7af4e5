package dev.offload.web;

import java.util.function.Supplier;
import org.springframework.core.io.buffer.DataBufferFactory;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.util.ClassUtils;
import reactor.core.publisher.Mono;

/** How a request leaves its server's thread and comes back. Only {@link ReactorNetty} needs anything done. */
class ServerLoop {

    private static final boolean NETTY =
            ClassUtils.isPresent("reactor.netty.Connection", ServerLoop.class.getClassLoader());

    static final ServerLoop OTHER = new ServerLoop();

    static ServerLoop of(ServerHttpResponse response) {
        return NETTY ? ReactorNetty.serving(response) : OTHER;
    }

    <T> Mono<T> leave(Mono<T> hop) {
        return hop;
    }

    /** What a worker is to encode into. */
    DataBufferFactory buffers(DataBufferFactory servers) {
        return servers;
    }

    /** Runs a step that may end the response. */
    Mono<Void> comeBack(Supplier<Mono<Void>> ending) {
        return Mono.defer(ending);
    }
}
