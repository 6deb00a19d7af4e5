package dev.offload.consumers;

import java.io.IOException;

class WebFluxIT extends WebFluxChecks {

    @Override
    Consumer run() throws IOException {
        return Consumer.run("webflux", boot);
    }
}
