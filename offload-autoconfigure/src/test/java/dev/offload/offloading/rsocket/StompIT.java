package dev.offload.offloading.rsocket;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offload.Blocking;
import dev.offload.support.App;
import dev.offload.support.Where;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.springframework.messaging.converter.StringMessageConverter;
import org.springframework.messaging.handler.annotation.MessageMapping;
import org.springframework.messaging.simp.annotation.SubscribeMapping;
import org.springframework.messaging.simp.config.MessageBrokerRegistry;
import org.springframework.messaging.simp.stomp.StompHeaders;
import org.springframework.messaging.simp.stomp.StompSession;
import org.springframework.messaging.simp.stomp.StompSessionHandlerAdapter;
import org.springframework.stereotype.Controller;
import org.springframework.web.socket.client.standard.StandardWebSocketClient;
import org.springframework.web.socket.config.annotation.EnableWebSocketMessageBroker;
import org.springframework.web.socket.config.annotation.StompEndpointRegistry;
import org.springframework.web.socket.config.annotation.WebSocketMessageBrokerConfigurer;
import org.springframework.web.socket.messaging.WebSocketStompClient;

class StompIT {

    @EnableWebSocketMessageBroker
    static class Broker implements WebSocketMessageBrokerConfigurer {
        @Override
        public void registerStompEndpoints(StompEndpointRegistry registry) {
            registry.addEndpoint("/stomp");
        }

        @Override
        public void configureMessageBroker(MessageBrokerRegistry registry) {
            registry.setApplicationDestinationPrefixes("/app");
        }
    }

    @Controller
    @Blocking
    static class Asynchronous {
        @SubscribeMapping("/where")
        CompletableFuture<String> where() {
            return CompletableFuture.completedFuture(Where.now());
        }
    }

    @Controller
    @Blocking
    static class Plain {
        @MessageMapping("/where")
        String where() {
            return Where.now();
        }
    }

    @Test
    void handlerThatReturnsAFutureRunsOnTheScheduler() {
        try (App app = App.mvc(Broker.class, Asynchronous.class).start()) {
            WebSocketStompClient client = new WebSocketStompClient(new StandardWebSocketClient());
            client.setMessageConverter(new StringMessageConverter());
            CompletableFuture<Object> answer = new CompletableFuture<>();
            StompSessionHandlerAdapter frames = new StompSessionHandlerAdapter() {
                @Override
                public void handleFrame(StompHeaders headers, Object payload) {
                    answer.complete(payload);
                }
            };
            StompSession session = client.connectAsync("ws://127.0.0.1:" + app.port() + "/stomp", frames)
                    .join();

            session.subscribe("/app/where", frames);

            assertThat(answer).succeedsWithin(App.DEADLINE).asString().startsWith("offload-default/");
            session.disconnect();
        }
    }

    @Test
    void handlerThatReturnsAPlainValueIsRefused() {
        assertThatThrownBy(() -> App.mvc(Broker.class, Plain.class).start())
                .hasMessageContainingAll("Plain#where", "STOMP", "Return a CompletableFuture");
    }
}
