package dev.offload.offloading.graphql;

import dev.offload.Blocking;
import dev.offload.NonBlocking;
import dev.offload.support.App;
import dev.offload.support.EntryPointContract;
import dev.offload.support.EntryPointContract.Work;
import dev.offload.support.NettyWebSockets;
import java.util.List;
import org.junit.jupiter.api.Nested;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.graphql.ResponseError;
import org.springframework.graphql.client.ClientGraphQlResponse;
import org.springframework.graphql.client.SubscriptionErrorException;
import org.springframework.graphql.data.method.annotation.Argument;
import org.springframework.graphql.data.method.annotation.BatchMapping;
import org.springframework.graphql.data.method.annotation.QueryMapping;
import org.springframework.graphql.data.method.annotation.SubscriptionMapping;
import org.springframework.stereotype.Controller;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

class GraphQlContractIT {

    record Command(String text) {}

    @Controller
    @Blocking("contract")
    static class Handlers {
        @Autowired
        Work work;

        @QueryMapping
        String run(@Argument String command) {
            return work.run(command);
        }

        @NonBlocking
        @QueryMapping
        Command batched(@Argument String command) {
            return new Command(command);
        }

        @BatchMapping(field = "run")
        List<String> runAll(List<Command> commands) {
            return commands.stream().map(command -> work.run(command.text())).toList();
        }

        @SubscriptionMapping("run")
        Flux<String> stream(@Argument String command) {
            return Flux.just(work.run(command));
        }
    }

    abstract static class Contract extends EntryPointContract {
        @Override
        protected App.Builder application(Class<?> components) {
            return Queries.serving("contract", App.webFlux(components, NettyWebSockets.class, Handlers.class));
        }

        static String answer(ClientGraphQlResponse response, String path) {
            return response.getErrors().isEmpty() ? response.field(path).getValue() : classify(response.getErrors());
        }

        static String classify(List<ResponseError> errors) {
            return errors.stream()
                    .map(error -> error.getExtensions().get("classification"))
                    .toList()
                    .toString();
        }

        @Override
        protected String failure() {
            return "[INTERNAL_ERROR]";
        }

        @Override
        protected String rejection() {
            return "[UNAVAILABLE]";
        }
    }

    @Nested
    class Query extends Contract {
        @Override
        protected Mono<String> send(String command, String requestId) {
            return Queries.query(app, "{ run(command: \"" + command + "\") }", requestId)
                    .map(response -> answer(response, "run"));
        }
    }

    @Nested
    class Batch extends Contract {
        @Override
        protected Mono<String> send(String command, String requestId) {
            return Queries.query(app, "{ batched(command: \"" + command + "\") { run } }", requestId)
                    .map(response -> answer(response, "batched.run"));
        }
    }

    @Nested
    class OverWebSocket extends Contract {
        @Override
        protected Mono<String> send(String command, String requestId) {
            return Queries.subscribe(app, "subscription { run(command: \"" + command + "\") }", requestId)
                    .map(response -> answer(response, "run"))
                    .single()
                    .onErrorResume(SubscriptionErrorException.class, error -> Mono.just(classify(error.getErrors())));
        }
    }
}
