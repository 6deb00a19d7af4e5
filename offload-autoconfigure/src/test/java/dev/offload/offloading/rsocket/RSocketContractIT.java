package dev.offload.offloading.rsocket;

import dev.offload.Blocking;
import dev.offload.support.App;
import dev.offload.support.EntryPointContract;
import dev.offload.support.EntryPointContract.Work;
import java.util.Locale;
import org.junit.jupiter.api.Nested;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.messaging.handler.annotation.MessageMapping;
import org.springframework.messaging.rsocket.RSocketRequester;
import org.springframework.stereotype.Controller;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

class RSocketContractIT {

    @Controller
    @Blocking("contract")
    static class Handlers {
        @Autowired
        Work work;

        @MessageMapping("response")
        String response(String command) {
            return work.run(command);
        }

        @MessageMapping("stream")
        Flux<String> stream(String command) {
            return Flux.just(work.run(command));
        }

        @MessageMapping("channel")
        Flux<String> channel(Flux<String> commands) {
            return commands.map(work::run);
        }
    }

    abstract static class Contract extends EntryPointContract {
        abstract Mono<String> send(RSocketRequester requester, String command, String requestId);

        @Override
        protected App.Builder application(Class<?> components) {
            return Sockets.server(components, Handlers.class);
        }

        @Override
        protected Mono<String> send(String command, String requestId) {
            return Mono.using(
                            () -> Sockets.connect(app, Sockets.client(app)),
                            requester -> send(requester, command, requestId),
                            RSocketRequester::dispose,
                            false)
                    .onErrorResume(error -> Mono.just(error.toString()));
        }

        /** The protocol has no locale. */
        @Override
        protected String where(String requestId) {
            return "offload-contract/" + requestId + "/" + Locale.getDefault();
        }

        @Override
        protected String failure() {
            return "ApplicationErrorException (0x201): The work failed";
        }

        @Override
        protected String rejection() {
            return "RejectedException (0x202): Service Unavailable";
        }
    }

    @Nested
    class RequestResponse extends Contract {
        @Override
        Mono<String> send(RSocketRequester requester, String command, String requestId) {
            return Sockets.request(requester, "response", requestId)
                    .data(command)
                    .retrieveMono(String.class);
        }
    }

    @Nested
    class RequestStream extends Contract {
        @Override
        Mono<String> send(RSocketRequester requester, String command, String requestId) {
            return Sockets.request(requester, "stream", requestId)
                    .data(command)
                    .retrieveFlux(String.class)
                    .single();
        }
    }

    @Nested
    class Channel extends Contract {
        @Override
        Mono<String> send(RSocketRequester requester, String command, String requestId) {
            return Sockets.request(requester, "channel", requestId)
                    .data(Flux.just(command), String.class)
                    .retrieveFlux(String.class)
                    .single();
        }
    }
}
