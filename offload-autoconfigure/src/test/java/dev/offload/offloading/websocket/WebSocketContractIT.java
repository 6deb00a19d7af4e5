package dev.offload.offloading.websocket;

import dev.offload.Blocking;
import dev.offload.support.App;
import dev.offload.support.EntryPointContract;
import dev.offload.support.EntryPointContract.Work;
import dev.offload.support.NettyWebSockets;
import java.util.List;
import java.util.Map;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.annotation.Bean;
import org.springframework.web.reactive.HandlerMapping;
import org.springframework.web.reactive.handler.SimpleUrlHandlerMapping;
import org.springframework.web.reactive.socket.WebSocketHandler;
import org.springframework.web.reactive.socket.WebSocketSession;
import reactor.core.publisher.Mono;

class WebSocketContractIT extends EntryPointContract {

    @Blocking("contract")
    static class Handler implements WebSocketHandler {
        @Autowired
        Work work;

        @Override
        public List<String> getSubProtocols() {
            return List.of("chat");
        }

        @Override
        public Mono<Void> handle(WebSocketSession session) {
            String answer = work.run(session.getHandshakeInfo().getUri().getQuery());
            return session.send(Mono.just(session.textMessage(answer)));
        }
    }

    static class Mapping {
        @Bean
        HandlerMapping sockets(Handler handler) {
            return new SimpleUrlHandlerMapping(Map.of("/contract", handler), -1);
        }
    }

    @Override
    protected App.Builder application(Class<?> components) {
        return App.webFlux(components, NettyWebSockets.class, Handler.class, Mapping.class);
    }

    @Override
    protected Mono<String> send(String command, String requestId) {
        return Mono.using(
                () -> new Client(app, "/contract?" + command, requestId).read(),
                client -> Mono.fromFuture(client.first),
                Client::close);
    }

    /** What Reactor Netty sends for any handler's error. */
    @Override
    protected String failure() {
        return "closed 1002";
    }

    @Override
    protected String rejection() {
        return "closed 1013";
    }
}
