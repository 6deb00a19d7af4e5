package com.example.eighty;

import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.context.SpringBootTest.WebEnvironment;
import org.springframework.boot.test.web.server.LocalServerPort;
import org.springframework.test.web.reactive.server.WebTestClient;

/** An ordinary test of each handler. It knows nothing of the gate, which fails 30 of its 80 runs. */
@SpringBootTest(webEnvironment = WebEnvironment.RANDOM_PORT)
class HandlersTest {

    @LocalServerPort
    int port;

    @ParameterizedTest
    @CsvFileSource(resources = "/handlers.csv", numLinesToSkip = 1)
    void answers(String handler, String path) {
        WebTestClient.bindToServer()
                .baseUrl("http://127.0.0.1:" + port)
                .responseTimeout(Duration.ofMinutes(1))
                .build()
                .get()
                .uri(path)
                .exchange()
                .expectStatus()
                .isOk()
                .expectBody();
    }
}
