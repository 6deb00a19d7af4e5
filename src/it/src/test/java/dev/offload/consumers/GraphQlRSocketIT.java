package dev.offload.consumers;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class GraphQlRSocketIT {

    @ParameterizedTest
    @MethodSource(Platform.ALL)
    void plainMethodsAreOffloadedWithoutAWebStack(Platform platform) throws IOException {
        try (Consumer command = Consumer.run("graphql-rsocket", platform)) {
            assertThat(command.awaitExit()).as(command.output()).isZero();
            assertThat(command.output()).contains("message: thread=offload-default-", "field: thread=offload-default-");
        }
    }
}
