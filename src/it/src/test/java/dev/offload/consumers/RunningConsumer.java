package dev.offload.consumers;

import java.io.IOException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;

/** Shares one JVM among the tests of each invocation of a parameterized class. */
abstract class RunningConsumer {

    static Consumer consumer;

    Client client;

    abstract Consumer run() throws IOException;

    /** Not before the invocation: Failsafe would leave it out of the report if its Java is missing. */
    @BeforeEach
    void startOnce() throws IOException {
        if (consumer == null) {
            consumer = run();
        }
        client = consumer.client();
    }

    @AfterParameterizedClassInvocation
    static void stop() {
        if (consumer != null) {
            consumer.close();
            consumer = null;
        }
    }
}
