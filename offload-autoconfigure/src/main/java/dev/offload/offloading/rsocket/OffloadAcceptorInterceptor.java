package dev.offload.offloading.rsocket;

import dev.offload.offloading.method.BlockingMethod;
import dev.offload.offloading.method.BlockingMethods;
import io.rsocket.ConnectionSetupPayload;
import io.rsocket.RSocket;
import io.rsocket.SocketAcceptor;
import io.rsocket.core.RSocketServer;
import io.rsocket.frame.FrameType;
import io.rsocket.plugins.SocketAcceptorInterceptor;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.messaging.rsocket.annotation.support.RSocketMessageHandler;
import org.springframework.util.function.SingletonSupplier;
import reactor.core.publisher.Mono;

/**
 * Offloads the annotated methods behind the acceptor of the application's {@link RSocketMessageHandler}. It must be the
 * innermost interceptor, to get the context that the others write, such as the user.
 */
public final class OffloadAcceptorInterceptor implements SocketAcceptorInterceptor {
    private static final Logger log = LoggerFactory.getLogger(OffloadAcceptorInterceptor.class);

    private final SingletonSupplier<Optional<Routes>> routes;
    private volatile boolean used;

    public OffloadAcceptorInterceptor(ObjectProvider<RSocketMessageHandler> handlers, BlockingMethods methods) {
        this.routes = SingletonSupplier.of(() -> Optional.ofNullable(
                        methods.all().anyMatch(method -> method.entryPoint() instanceof MessageEntryPoint)
                                ? handlers.getIfAvailable()
                                : null)
                .map(handler -> new Routes(handler, methods))
                .filter(Routes::hasAnnotatedMethods));
    }

    /** The first in a server's list is the innermost. */
    public void addTo(RSocketServer server) {
        used = true;
        server.interceptors(
                registry -> registry.forSocketAcceptor((List<SocketAcceptorInterceptor> all) -> all.add(0, this)));
    }

    /** This is no reason to stop: a test may run without the server, and a client may connect later. */
    public void warnIfUnused() {
        if (!used && routes.obtain().isPresent()) {
            log.warn("RSocket methods are annotated @Blocking, but Boot has started no RSocket server. If a server or a"
                    + " client of your own serves them, they can block its event loop. Give it the acceptor"
                    + " interceptor.apply(handler.responder()), with the SocketAcceptorInterceptor bean"
                    + " 'offloadRSocketInterceptor'.");
        }
    }

    @Override
    public SocketAcceptor apply(SocketAcceptor acceptor) {
        used = true;
        return routes.obtain().map(known -> offloading(acceptor, known)).orElse(acceptor);
    }

    private static SocketAcceptor offloading(SocketAcceptor acceptor, Routes routes) {
        return (setup, peer) -> {
            String metadataType = setup.metadataMimeType();
            BlockingMethod method = routes.find(metadataType, setup, FrameType.SETUP);
            Mono<RSocket> responder = method == null
                    ? acceptor.accept(setup, peer)
                    : connect(method, setup, () -> acceptor.accept(setup, peer));
            return responder.map(accepted -> new OffloadedResponder(accepted, routes, metadataType));
        };
    }

    /** The setup frame cannot be copied, and the server releases it on cancellation, perhaps while it is read. */
    private static Mono<RSocket> connect(
            BlockingMethod method, ConnectionSetupPayload setup, Supplier<Mono<RSocket>> accept) {
        return Mono.defer(() -> {
            setup.retain();
            AtomicBoolean taken = new AtomicBoolean();
            return method.offloader()
                    .mono(method.operation(), call -> {
                        if (taken.getAndSet(true)) {
                            return Mono.<RSocket>empty();
                        }
                        try {
                            method.expectIn(call);
                            return accept.get();
                        } finally {
                            setup.release();
                        }
                    })
                    .doFinally(signal -> {
                        if (!taken.getAndSet(true)) {
                            setup.release();
                        }
                    });
        });
    }
}
