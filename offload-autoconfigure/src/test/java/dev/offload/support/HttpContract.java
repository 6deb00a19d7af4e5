package dev.offload.support;

import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.publisher.Mono;

/** The contract of an entry point that serves {@code GET /contract?command=}. */
public abstract class HttpContract extends EntryPointContract {
    private final WebClient client = WebClient.create();

    @Override
    protected Mono<String> send(String command, String requestId) {
        return client.get()
                .uri("http://127.0.0.1:{port}/contract?command={command}", app.port(), command)
                .header("X-Request-Id", requestId)
                .header("Accept-Language", "fr")
                .exchangeToMono(response -> response.statusCode().is2xxSuccessful()
                        ? response.bodyToMono(String.class)
                        : Mono.just(response.statusCode().value() + " Retry-After="
                                + response.headers().header("Retry-After")));
    }

    @Override
    protected String failure() {
        return "500 Retry-After=[]";
    }

    @Override
    protected String rejection() {
        return "503 Retry-After=[1]";
    }
}
