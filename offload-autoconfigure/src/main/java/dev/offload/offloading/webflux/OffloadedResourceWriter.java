package dev.offload.offloading.webflux;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.springframework.core.ResolvableType;
import org.springframework.core.io.Resource;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.core.io.buffer.DataBufferUtils;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.codec.ResourceHttpMessageWriter;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.http.server.reactive.ServerHttpResponseDecorator;
import reactor.core.publisher.Mono;

/**
 * Reads a resource that is no file on the scheduler of the handler that returned it. Spring's writer would read it on
 * {@code boundedElastic}. That still sets the headers, and serves ranges and all other responses.
 */
public final class OffloadedResourceWriter extends ResourceHttpMessageWriter {
    private static final int BUFFER_BYTES = 16 * 1024;

    @Override
    public Mono<Void> write(
            Publisher<? extends Resource> source,
            @Nullable ResolvableType actualType,
            ResolvableType elementType,
            @Nullable MediaType mediaType,
            ServerHttpRequest request,
            ServerHttpResponse response,
            Map<String, Object> hints) {
        if (!(response instanceof OffloadedResponse)) {
            return super.write(source, actualType, elementType, mediaType, request, response, hints);
        }
        return Mono.from(source)
                .flatMap(resource -> super.write(
                        Mono.just(resource),
                        actualType,
                        elementType,
                        mediaType,
                        request,
                        resource.isFile() ? response : reading(resource, request, response),
                        hints));
    }

    private static ServerHttpResponse reading(
            Resource resource, ServerHttpRequest request, ServerHttpResponse response) {
        return new ServerHttpResponseDecorator(response) {
            @Override
            public Mono<Void> writeWith(Publisher<? extends DataBuffer> body) {
                boolean ranges = request.getHeaders().getFirst(HttpHeaders.RANGE) != null
                        && HttpStatus.PARTIAL_CONTENT.equals(getStatusCode());
                return super.writeWith(ranges ? body : DataBufferUtils.read(resource, bufferFactory(), BUFFER_BYTES));
            }
        };
    }
}
