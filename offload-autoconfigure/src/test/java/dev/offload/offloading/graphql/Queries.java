package dev.offload.offloading.graphql;

import dev.offload.support.App;
import dev.offload.support.Where;
import org.springframework.graphql.client.ClientGraphQlResponse;
import org.springframework.graphql.client.HttpGraphQlClient;
import org.springframework.graphql.client.WebSocketGraphQlClient;
import org.springframework.web.reactive.function.client.WebClient;
import org.springframework.web.reactive.socket.client.ReactorNettyWebSocketClient;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Spring's own clients, with the headers that {@link Where} shows. */
final class Queries {

    private Queries() {}

    static App.Builder serving(String schema, App.Builder application) {
        return application
                .with(App.Feature.GRAPHQL)
                .properties(
                        "spring.graphql.schema.locations=classpath:schemas/",
                        "spring.graphql.schema.file-extensions=" + schema + ".graphqls",
                        "spring.graphql.websocket.path=/graphql",
                        "server.shutdown=immediate");
    }

    static Mono<ClientGraphQlResponse> query(App app, String document, String requestId) {
        return HttpGraphQlClient.builder(WebClient.create("http://127.0.0.1:" + app.port() + "/graphql"))
                .header("X-Request-Id", requestId)
                .header("Accept-Language", "fr")
                .build()
                .document(document)
                .execute();
    }

    static Flux<ClientGraphQlResponse> subscribe(App app, String document, String requestId) {
        return Flux.using(
                () -> WebSocketGraphQlClient.builder(
                                "ws://127.0.0.1:" + app.port() + "/graphql", new ReactorNettyWebSocketClient())
                        .header("X-Request-Id", requestId)
                        .header("Accept-Language", "fr")
                        .build(),
                client -> client.document(document).executeSubscription(),
                client -> client.stop().onErrorComplete().subscribe(),
                false);
    }
}
