package dev.offload.offloading.websocket;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.Blocking;
import dev.offload.support.App;
import org.junit.jupiter.api.Test;
import org.mockito.Mockito;
import org.springframework.web.reactive.socket.WebSocketSession;
import reactor.core.publisher.Mono;

class SessionArgumentTest {
    @Test
    void serviceThatTakesASessionIsAnOrdinaryBeanAndLeavesItsMessagesAlone() {
        try (App app = App.webFlux(Presence.class).start()) {
            WebSocketSession session = Mockito.mock(WebSocketSession.class);
            Presence presence = app.bean(Presence.class);

            presence.left(session).block(App.DEADLINE);

            assertThat(presence.thread()).startsWith("offload-default-");
            Mockito.verifyNoInteractions(session);
        }
    }

    static class Presence {
        private volatile String thread;

        @Blocking
        public Mono<Void> left(WebSocketSession session) {
            thread = Thread.currentThread().getName();
            return Mono.empty();
        }

        public String thread() {
            return thread;
        }
    }
}
