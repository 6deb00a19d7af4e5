package dev.offload.consumers;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

class GraphQlRSocketIT {

    @ParameterizedTest
    @FieldSource(Boot.EACH)
    void plainMethodsAreOffloadedWithoutAWebStack(String boot) throws IOException {
        try (Consumer command = Consumer.run("graphql-rsocket", boot)) {
            assertThat(command.awaitExit()).as(command.output()).isZero();
            assertThat(command.output()).contains("message: thread=offload-default-", "field: thread=offload-default-");
        }
    }
}
