package dev.offload.consumers;

import java.io.IOException;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;

class WebFluxTest extends WebFluxChecks {

    @BeforeParameterizedClassInvocation
    static void start(Platform platform) throws IOException {
        start("webflux", platform);
    }
}
