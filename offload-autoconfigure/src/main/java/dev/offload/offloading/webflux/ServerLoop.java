package dev.offload.offloading.webflux;

import org.springframework.core.io.buffer.DataBufferFactory;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.util.ClassUtils;
import reactor.core.publisher.Mono;

/** What a request's server needs when the work leaves its thread. Only {@link ReactorNetty} needs anything. */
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
    static DataBufferFactory buffers(DataBufferFactory servers) {
        return NETTY ? ReactorNetty.heapFor(servers) : servers;
    }

    /** The response, made safe to end from any thread. */
    ServerHttpResponse guard(ServerHttpResponse response) {
        return response;
    }
}
