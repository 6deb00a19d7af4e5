package com.example.orders;

import dev.offload.support.App;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.context.SpringBootTest.WebEnvironment;
import org.springframework.boot.test.web.server.LocalServerPort;
import org.springframework.test.web.reactive.server.WebTestClient;

/** Example tests on a real server. */
@SpringBootTest(webEnvironment = WebEnvironment.RANDOM_PORT)
abstract class ServerExamples {

    @LocalServerPort
    int port;

    String get(String path) {
        return get(WebTestClient.bindToServer().baseUrl("http://127.0.0.1:" + port), path);
    }

    static String get(WebTestClient.Builder client, String path) {
        return client.responseTimeout(App.DEADLINE)
                .build()
                .get()
                .uri(path)
                .exchange()
                .expectStatus()
                .isOk()
                .expectBody(String.class)
                .returnResult()
                .getResponseBody();
    }
}
