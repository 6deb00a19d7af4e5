package dev.offload.offloading.netty;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.Blocking;
import dev.offload.support.App;
import dev.offload.support.RawClient;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Reactor Netty before 1.3.9 can lose the request that follows a response which was ended off the loop. */
class KeepAliveIT {
    private static final int CONNECTIONS = 32;

    private static App app;

    @BeforeAll
    static void start() {
        app = App.webFlux(Handlers.class).start();
    }

    @AfterAll
    static void stop() {
        app.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"/value", "/action", "/action-without-body", "/action-on-stream"})
    void everyRequestOnAConnectionIsAnswered(String path) throws Exception {
        String end = path.endsWith("stream") ? "\r\n0\r\n\r\n" : path.endsWith("body") ? "\r\n\r\n" : "done";
        Callable<Void> connection = () -> {
            try (RawClient client = new RawClient(app)) {
                for (int i = 0; i < 150; i++) {
                    client.send("GET " + path + " HTTP/1.1\r\nHost: localhost\r\n\r\n");
                    assertThat(client.readUntil(end)).startsWith("HTTP/1.1 200");
                }
            }
            return null;
        };
        ExecutorService clients = Executors.newFixedThreadPool(CONNECTIONS);
        try {
            for (Future<Void> outcome : clients.invokeAll(Collections.nCopies(CONNECTIONS, connection))) {
                outcome.get();
            }
        } finally {
            clients.shutdown();
        }
    }

    @Blocking
    @RestController
    static class Handlers {
        @GetMapping("/value")
        String value() {
            return "done";
        }

        @GetMapping("/action")
        String action(ServerHttpResponse response) {
            response.beforeCommit(Mono::empty);
            return "done";
        }

        @GetMapping("/action-without-body")
        void actionWithoutBody(ServerHttpResponse response) {
            response.beforeCommit(Mono::empty);
        }

        @GetMapping("/action-on-stream")
        Flux<String> actionOnStream(ServerHttpResponse response) {
            response.beforeCommit(Mono::empty);
            return Flux.just("do", "ne");
        }
    }
}
