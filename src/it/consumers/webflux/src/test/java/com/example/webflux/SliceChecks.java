package com.example.webflux;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.test.web.reactive.server.WebTestClient;

/** The slice's annotation moved in Boot 4, so each generation has a subclass. */
abstract class SliceChecks {

    private WebTestClient client;

    @Autowired
    void setClient(WebTestClient client) {
        this.client = client.mutate().responseTimeout(Duration.ofMinutes(1)).build();
    }

    @Test
    void annotatedHandlerRunsOnTheSchedulerWithTheRequestId() {
        assertThat(get("/annotated")).contains("thread=offload-default-", "requestId=r-1 ");
    }

    @Test
    void annotatedBeanRunsOnTheSchedulerThatThePropertiesConfigure() {
        assertThat(get("/bean")).contains("thread=offload-files-");
    }

    @Test
    void jdbcSchedulerExistsWithNoDataSource() {
        assertThat(get("/query")).contains("thread=offload-jdbc-");
    }

    @Test
    void plainHandlerIsLeftAlone() {
        assertThat(get("/plain")).contains("requestId=r-1 ").doesNotContain("offload-");
    }

    private String get(String path) {
        return client.get()
                .uri(path)
                .header("X-Request-Id", "r-1")
                .exchange()
                .expectStatus()
                .isOk()
                .expectBody(String.class)
                .returnResult()
                .getResponseBody();
    }
}
