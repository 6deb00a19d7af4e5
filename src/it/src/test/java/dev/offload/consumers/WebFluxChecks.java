package dev.offload.consumers;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.http.HttpResponse;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.FieldSource;

/** What the plain WebFlux application does, with Spring AOT or without. */
@ParameterizedClass
@FieldSource(Boot.EACH)
abstract class WebFluxChecks extends RunningConsumer {

    @Parameter
    String boot;

    @Test
    void annotatedHandlerRunsOnTheSchedulerWithTheRequestId() {
        assertThat(client.read("/annotated")).contains("thread=offload-default-", "virtual=false requestId=r-1 ");
    }

    @Test
    void codeAttachedToTheBodyRunsOnTheScheduler() {
        assertThat(Client.body(client.post("/body"))).contains("thread=offload-default-", "requestId=r-1 ");
    }

    @Test
    void annotatedBeanMethodRunsOnItsScheduler() {
        assertThat(client.read("/bean")).contains("thread=offload-files-", "requestId=r-1 ");
    }

    @Test
    void annotatedRoutesRunOnTheirScheduler() {
        assertThat(client.read("/route")).contains("thread=offload-files-", "requestId=r-1 ");
    }

    @Test
    void plainHandlerStaysOnTheLoop() {
        assertThat(client.read("/plain")).contains("thread=reactor-http-", "requestId=r-1 ");
    }

    @Test
    void fullQueueAnswers503() throws IOException {
        try (Upstream upstream = new Upstream()) {
            var running = client.get(upstream.via("/slow"));
            upstream.hold(1);
            var second = client.get(upstream.via("/slow"));
            var third = client.get(upstream.via("/slow"));

            HttpResponse<String> refused =
                    second.applyToEither(third, response -> response).join();
            assertThat(refused.statusCode()).isEqualTo(503);
            assertThat(refused.headers().firstValue("Retry-After")).isPresent();

            upstream.releaseAnd(1);
            assertThat(Stream.of(running, second, third)
                            .map(response -> response.join().statusCode()))
                    .containsExactlyInAnyOrder(200, 200, 503);
        }
    }

    @Test
    void logNamesTheHandlerWhileItStallsALoop() throws IOException {
        try (Upstream upstream = new Upstream()) {
            var stalled = client.get(upstream.via("/stall"));
            upstream.hold(1);
            consumer.awaitOutput("has been stalled for \\d+ ms \\(io\\) in ReportController#stall ");
            upstream.release();
            Client.body(stalled);
        }
    }
}
