package dev.offload.offloading.webflux;

import java.nio.file.Path;
import org.springframework.http.ZeroCopyHttpOutputMessage;
import org.springframework.http.server.reactive.ServerHttpResponse;
import reactor.core.publisher.Mono;

/** Keeps a decorated response's ability to send a file without copying it, which Spring looks for by type. */
public interface ZeroCopyDecorator extends ZeroCopyHttpOutputMessage {

    ServerHttpResponse getDelegate();

    @Override
    default Mono<Void> writeWith(Path file, long position, long count) {
        return ((ZeroCopyHttpOutputMessage) getDelegate()).writeWith(file, position, count);
    }
}
