package dev.offload.offloading.rsocket;

import dev.offload.support.App;
import io.rsocket.Payload;
import io.rsocket.RSocket;
import io.rsocket.plugins.SocketAcceptorInterceptor;
import io.rsocket.util.RSocketProxy;
import java.util.stream.Stream;
import org.reactivestreams.Publisher;
import org.springframework.boot.rsocket.server.RSocketServerCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.core.annotation.Order;
import org.springframework.core.codec.StringDecoder;
import org.springframework.messaging.rsocket.DefaultMetadataExtractor;
import org.springframework.messaging.rsocket.RSocketRequester;
import org.springframework.messaging.rsocket.RSocketStrategies;
import org.springframework.security.authentication.TestingAuthenticationToken;
import org.springframework.security.core.context.ReactiveSecurityContextHolder;
import org.springframework.util.MimeType;
import org.springframework.util.MimeTypeUtils;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;

/** An RSocket server whose interceptor writes a request's id and user into the context, as an application's would. */
final class Sockets {
    private static final MimeType ID = MimeType.valueOf("text/x-request-id");

    private Sockets() {}

    static App.Builder server(Class<?>... components) {
        return App.nonWeb(Stream.concat(Stream.of(components), Stream.of(Identity.class))
                        .toArray(Class<?>[]::new))
                .with(App.Feature.RSOCKET)
                .properties("spring.rsocket.server.port=0", "spring.rsocket.server.address=127.0.0.1");
    }

    static RSocketRequester.Builder client(App app) {
        return RSocketRequester.builder()
                .rsocketStrategies(app.bean(RSocketStrategies.class))
                .dataMimeType(MimeTypeUtils.APPLICATION_JSON);
    }

    static RSocketRequester connect(App app, RSocketRequester.Builder client) {
        return client.tcp(
                "127.0.0.1",
                app.context().getEnvironment().getRequiredProperty("local.rsocket.server.port", Integer.class));
    }

    static RSocketRequester.RequestSpec request(RSocketRequester requester, String route, String id) {
        return requester.route(route).metadata(id, ID);
    }

    static class Identity {
        /** Ahead of Offload's customizer, whose interceptor must still end up inside this one. */
        @Bean
        @Order(0)
        RSocketServerCustomizer identity() {
            SocketAcceptorInterceptor interceptor =
                    acceptor -> (setup, peer) -> acceptor.accept(setup, peer).map(Identified::new);
            return server -> server.interceptors(registry -> registry.forSocketAcceptor(interceptor));
        }
    }

    private static final class Identified extends RSocketProxy {
        private static final DefaultMetadataExtractor IDS = new DefaultMetadataExtractor(StringDecoder.allMimeTypes());

        static {
            IDS.metadataToExtract(ID, String.class, "id");
        }

        Identified(RSocket responder) {
            super(responder);
        }

        private static Context contextOf(Payload payload) {
            Object id = IDS.extract(payload, MimeType.valueOf("message/x.rsocket.composite-metadata.v0"))
                    .getOrDefault("id", "none");
            return ReactiveSecurityContextHolder.withAuthentication(
                            new TestingAuthenticationToken("user-" + id, "", "ROLE_" + id))
                    .put("requestId", id);
        }

        @Override
        public Mono<Void> fireAndForget(Payload payload) {
            Context context = contextOf(payload);
            return source.fireAndForget(payload).contextWrite(context);
        }

        @Override
        public Mono<Payload> requestResponse(Payload payload) {
            Context context = contextOf(payload);
            return source.requestResponse(payload).contextWrite(context);
        }

        @Override
        public Flux<Payload> requestStream(Payload payload) {
            Context context = contextOf(payload);
            return source.requestStream(payload).contextWrite(context);
        }

        @Override
        public Flux<Payload> requestChannel(Publisher<Payload> payloads) {
            return Flux.from(payloads)
                    .switchOnFirst((first, all) -> source.requestChannel(all).contextWrite(contextOf(first.get())));
        }
    }
}
