package dev.offload.consumers;

import java.io.IOException;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;

/** Shares one JVM among the tests of each invocation of a parameterized class. */
abstract class RunningConsumer {

    static Consumer consumer;
    static Client client;

    static void start(String name, Platform platform, String... jvmOptions) throws IOException {
        consumer = Consumer.run(name, platform, jvmOptions);
        client = consumer.client();
    }

    @AfterParameterizedClassInvocation
    static void stop() {
        if (consumer != null) {
            consumer.close();
        }
    }
}
