package dev.offload.offloading.client;

import dev.offload.offloading.call.Continuations;
import dev.offload.offloading.scheduler.Task;
import dev.offload.offloading.webflux.DataBuffers;
import org.springframework.web.reactive.function.client.ClientRequest;
import org.springframework.web.reactive.function.client.ClientResponse;
import org.springframework.web.reactive.function.client.ExchangeFilterFunction;
import org.springframework.web.reactive.function.client.ExchangeFunction;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.publisher.Mono;

/** Delivers a {@code WebClient}'s response, and its body, in the call that made the request. */
public enum ContinuationFilter implements ExchangeFilterFunction {
    INSTANCE;

    /** It goes first, so that it has the last word on the thread. */
    public static void addTo(WebClient.Builder builder) {
        builder.filters(filters -> {
            filters.remove(INSTANCE);
            filters.add(0, INSTANCE);
        });
    }

    @Override
    public Mono<ClientResponse> filter(ClientRequest request, ExchangeFunction next) {
        return Continuations.resume(next.exchange(request)).map(ContinuationFilter::resumeBody);
    }

    /** Only a response that has come back to a call is rebuilt, so that other requests pay nothing for it. */
    private static ClientResponse resumeBody(ClientResponse response) {
        return Task.current() == null
                ? response
                : response.mutate()
                        .body(body -> Continuations.resume(body, DataBuffers::publish))
                        .build();
    }
}
