package dev.offload.offloading.webflux;

import dev.offload.offloading.call.Call;
import java.security.Principal;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.http.ZeroCopyHttpOutputMessage;
import org.springframework.http.codec.multipart.Part;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpRequestDecorator;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.http.server.reactive.ServerHttpResponseDecorator;
import org.springframework.util.MultiValueMap;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.ServerWebExchangeDecorator;
import org.springframework.web.server.WebSession;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * The exchange as an offloaded filter sees it. The filter may pass it on, so it acts as an {@link OffloadedExchange}
 * only for the filter's own call.
 */
final class FilterExchange extends ServerWebExchangeDecorator {
    private final Call call;
    private final ServerWebExchange offloaded;
    private final ServerHttpRequest request;
    private final ServerHttpResponse response;

    FilterExchange(ServerWebExchange exchange, Call call, ServerWebExchange offloaded) {
        super(exchange);
        this.call = call;
        this.offloaded = offloaded;
        this.response = exchange.getResponse() instanceof ZeroCopyHttpOutputMessage ? new ZeroCopy() : new Response();
        this.request = new ServerHttpRequestDecorator(exchange.getRequest()) {
            @Override
            public Flux<DataBuffer> getBody() {
                return Flux.deferContextual(
                        context -> seenFrom(Call.of(context)).getRequest().getBody());
            }
        };
    }

    private ServerWebExchange seenFrom(@Nullable Call caller) {
        return caller == call ? offloaded : getDelegate();
    }

    private <T> Mono<T> forSubscriber(Function<ServerWebExchange, Mono<T>> action) {
        return Mono.deferContextual(context -> action.apply(seenFrom(Call.of(context))));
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
        return forSubscriber(ServerWebExchange::getFormData);
    }

    @Override
    public Mono<MultiValueMap<String, Part>> getMultipartData() {
        return forSubscriber(ServerWebExchange::getMultipartData);
    }

    @Override
    public Mono<WebSession> getSession() {
        return forSubscriber(ServerWebExchange::getSession);
    }

    @Override
    public <T extends Principal> Mono<T> getPrincipal() {
        return forSubscriber(ServerWebExchange::getPrincipal);
    }

    private class Response extends ServerHttpResponseDecorator {
        Response() {
            super(FilterExchange.this.getDelegate().getResponse());
        }

        @Override
        public void beforeCommit(Supplier<? extends Mono<Void>> action) {
            seenFrom(Call.current()).getResponse().beforeCommit(action);
        }

        @Override
        public Mono<Void> writeWith(Publisher<? extends DataBuffer> body) {
            return forSubscriber(exchange -> exchange.getResponse().writeWith(body));
        }

        @Override
        public Mono<Void> writeAndFlushWith(Publisher<? extends Publisher<? extends DataBuffer>> groups) {
            return forSubscriber(exchange -> exchange.getResponse().writeAndFlushWith(groups));
        }
    }

    private final class ZeroCopy extends Response implements ZeroCopyDecorator {}
}
