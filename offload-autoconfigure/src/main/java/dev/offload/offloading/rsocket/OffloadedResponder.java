package dev.offload.offloading.rsocket;

import dev.offload.offloading.call.Call;
import dev.offload.offloading.method.BlockingMethod;
import dev.offload.offloading.web.RetryAfter;
import io.rsocket.Payload;
import io.rsocket.RSocket;
import io.rsocket.exceptions.RejectedException;
import io.rsocket.frame.FrameType;
import io.rsocket.util.DefaultPayload;
import io.rsocket.util.RSocketProxy;
import java.util.function.Function;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Runs each request for an annotated method as one call, from the decoding of its payload to its encoded response. */
final class OffloadedResponder extends RSocketProxy {
    private final Routes routes;
    private final String metadataType;

    OffloadedResponder(RSocket responder, Routes routes, String metadataType) {
        super(responder);
        this.routes = routes;
        this.metadataType = metadataType;
    }

    @Override
    public Mono<Void> fireAndForget(Payload payload) {
        return single(payload, FrameType.REQUEST_FNF, source::fireAndForget);
    }

    @Override
    public Mono<Void> metadataPush(Payload payload) {
        return single(payload, FrameType.METADATA_PUSH, source::metadataPush);
    }

    @Override
    public Mono<Payload> requestResponse(Payload payload) {
        return single(payload, FrameType.REQUEST_RESPONSE, source::requestResponse);
    }

    @Override
    public Flux<Payload> requestStream(Payload payload) {
        BlockingMethod method = routes.find(metadataType, payload, FrameType.REQUEST_STREAM);
        if (method == null) {
            return source.requestStream(payload);
        }
        Payload copy = onHeap(payload);
        return stream(method, call -> source.requestStream(copy));
    }

    @Override
    public Flux<Payload> requestChannel(Publisher<Payload> payloads) {
        return Flux.from(payloads).switchOnFirst((first, all) -> {
            Payload payload = first.get();
            BlockingMethod method =
                    payload == null ? null : routes.find(metadataType, payload, FrameType.REQUEST_CHANNEL);
            if (payload == null || method == null) {
                return source.requestChannel(all);
            }
            Payload copy = DefaultPayload.create(payload);
            Flux<Payload> rest = all.map(OffloadedResponder::onHeap).skip(1);
            return stream(method, call -> source.requestChannel(ChannelInput.of(copy, call.publish(rest))));
        });
    }

    private <T> Mono<T> single(Payload payload, FrameType type, Function<Payload, Mono<T>> handler) {
        BlockingMethod method = routes.find(metadataType, payload, type);
        if (method == null) {
            return handler.apply(payload);
        }
        Payload copy = onHeap(payload);
        RetryAfter retry = new RetryAfter();
        return method.offloader()
                .mono(method.operation(), retry.observe(entering(method, call -> handler.apply(copy))))
                .onErrorMap(retry::appliesTo, OffloadedResponder::rejected);
    }

    private static Flux<Payload> stream(BlockingMethod method, Function<Call, Flux<Payload>> handler) {
        RetryAfter retry = new RetryAfter();
        return method.offloader()
                .flux(method.operation(), retry.observe(entering(method, handler)))
                .onErrorMap(retry::appliesTo, OffloadedResponder::rejected);
    }

    private static <T> Function<Call, T> entering(BlockingMethod method, Function<Call, T> handler) {
        return call -> {
            method.expectIn(call);
            return handler.apply(call);
        };
    }

    /** The protocol's {@code REJECTED} promises the client that its request had no effect. */
    private static Throwable rejected(Throwable rejection) {
        return new RejectedException("Service Unavailable", rejection);
    }

    /** A copy needs no release if its call is cancelled or rejected. */
    private static Payload onHeap(Payload payload) {
        try {
            return DefaultPayload.create(payload);
        } finally {
            payload.release();
        }
    }
}
