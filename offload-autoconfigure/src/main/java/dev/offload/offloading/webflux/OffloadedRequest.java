package dev.offload.offloading.webflux;

import dev.offload.offloading.call.Call;
import java.security.Principal;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ParameterizedTypeReference;
import org.springframework.http.codec.multipart.Part;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.util.MultiValueMap;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.web.bind.WebDataBinder;
import org.springframework.web.reactive.function.BodyExtractor;
import org.springframework.web.reactive.function.server.ServerRequest;
import org.springframework.web.reactive.function.server.support.ServerRequestWrapper;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebSession;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** A route's request, whose body, form data, session and principal arrive on the call's scheduler. */
final class OffloadedRequest extends ServerRequestWrapper {
    private final Call call;
    private final HandlerCalls calls;

    /** Reads from the offloaded exchange, so that decoding is offloaded too. Null where a wrapper may supply the body. */
    private final @Nullable SingletonSupplier<ServerRequest> rebuilt;

    OffloadedRequest(ServerRequest request, Call call, HandlerCalls calls) {
        super(request instanceof OffloadedRequest outer ? outer.request() : request);
        this.call = call;
        this.calls = calls;
        boolean springsOwn = request().getClass().getPackage() == ServerRequest.class.getPackage();
        this.rebuilt = springsOwn ? SingletonSupplier.of(this::rebuild) : null;
    }

    private ServerRequest rebuild() {
        boolean multipart = headers()
                .contentType()
                .filter(type -> type.getType().equals("multipart"))
                .isPresent();
        return ServerRequest.create(
                exchange(), multipart ? OffloadedPartReader.decorate(messageReaders()) : messageReaders());
    }

    @SuppressWarnings("unchecked")
    private <R> R read(Function<ServerRequest, R> reader) {
        if (rebuilt != null) {
            return reader.apply(rebuilt.obtain());
        }
        R result = reader.apply(request());
        if (result instanceof Mono<?> mono) {
            return (R)
                    DataBuffers.publish(call, mono.flux()).map(this::decorate).singleOrEmpty();
        }
        return result instanceof Flux<?> flux
                ? (R) DataBuffers.publish(call, flux).map(this::decorate)
                : result;
    }

    private Object decorate(Object value) {
        return OffloadedPart.decorate(call, value);
    }

    @Override
    public ServerWebExchange exchange() {
        return calls.exchangeFor(call, super.exchange());
    }

    @Override
    public <T> T body(BodyExtractor<T, ? super ServerHttpRequest> extractor) {
        return read(request -> request.body(extractor));
    }

    @Override
    public <T> T body(BodyExtractor<T, ? super ServerHttpRequest> extractor, Map<String, Object> hints) {
        return read(request -> request.body(extractor, hints));
    }

    @Override
    public <T> Mono<T> bodyToMono(Class<? extends T> type) {
        return read(request -> request.bodyToMono(type));
    }

    @Override
    public <T> Mono<T> bodyToMono(ParameterizedTypeReference<T> type) {
        return read(request -> request.bodyToMono(type));
    }

    @Override
    public <T> Flux<T> bodyToFlux(Class<? extends T> type) {
        return read(request -> request.bodyToFlux(type));
    }

    @Override
    public <T> Flux<T> bodyToFlux(ParameterizedTypeReference<T> type) {
        return read(request -> request.bodyToFlux(type));
    }

    @Override
    public <T> Mono<T> bind(Class<T> type) {
        return read(request -> request.bind(type));
    }

    @Override
    public <T> Mono<T> bind(Class<T> type, Consumer<WebDataBinder> customizer) {
        return read(request -> request.bind(type, customizer));
    }

    @Override
    public Mono<WebSession> session() {
        return read(ServerRequest::session);
    }

    @Override
    public Mono<? extends Principal> principal() {
        return read(ServerRequest::principal);
    }

    @Override
    public Mono<MultiValueMap<String, String>> formData() {
        return read(ServerRequest::formData);
    }

    @Override
    public Mono<MultiValueMap<String, Part>> multipartData() {
        return read(ServerRequest::multipartData);
    }
}
