package com.example.eighty;

import static org.mockito.Mockito.when;

import dev.offload.test.AllowBlocking;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.test.context.bean.override.mockito.MockitoBean;
import org.springframework.test.web.reactive.server.WebTestClient;

/** The slice's annotation moved in Boot 4, so each generation has a subclass. The gate fails the first test. */
abstract class WebSliceChecks {

    @Autowired
    WebTestClient client;

    @MockitoBean
    Helpers helpers;

    @Test
    void blocks() {
        get("/direct/sleep");
    }

    @Test
    @AllowBlocking
    void isExempt() {
        get("/direct/sleep");
    }

    @Test
    void isOffloaded() {
        get("/direct/sleepOffloaded");
    }

    private void get(String path) {
        when(helpers.sleep()).then(_ -> Helpers.pause());
        client.mutate()
                .responseTimeout(Duration.ofMinutes(1))
                .build()
                .get()
                .uri(path)
                .exchange()
                .expectBody(String.class)
                .isEqualTo("done");
    }
}
