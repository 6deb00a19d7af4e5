package dev.offload.offloading.webflux;

import dev.offload.offloading.call.Call;
import java.security.Principal;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.http.codec.multipart.Part;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpRequestDecorator;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.util.MultiValueMap;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.ServerWebExchangeDecorator;
import org.springframework.web.server.WebSession;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The exchange as an offloaded handler sees it: all that it can wait for arrives on its scheduler. */
final class OffloadedExchange extends ServerWebExchangeDecorator {

    private final Call call;
    private final ServerHttpRequest request;
    private final ServerHttpResponse response;

    OffloadedExchange(ServerWebExchange exchange, Call call, ServerSupport server) {
        super(exchange);
        this.call = call;
        this.response = OffloadedResponse.of(exchange.getResponse(), call, server);
        this.request = new ServerHttpRequestDecorator(exchange.getRequest()) {
            @Override
            public Flux<DataBuffer> getBody() {
                return DataBuffers.publishBody(call, super.getBody());
            }
        };
    }

    @Override
    public ServerHttpRequest getRequest() {
        return request;
    }

    @Override
    public ServerHttpResponse getResponse() {
        return response;
    }

    @Override
    public Mono<MultiValueMap<String, String>> getFormData() {
        return call.publish(super.getFormData());
    }

    @Override
    public Mono<MultiValueMap<String, Part>> getMultipartData() {
        return call.publish(super.getMultipartData()).map(parts -> OffloadedPart.decorate(call, parts));
    }

    @Override
    public Mono<WebSession> getSession() {
        return call.publish(super.getSession());
    }

    @Override
    public <T extends Principal> Mono<T> getPrincipal() {
        return call.publish(super.getPrincipal());
    }
}
