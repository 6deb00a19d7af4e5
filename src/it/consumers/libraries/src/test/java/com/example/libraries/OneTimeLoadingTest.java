package com.example.libraries;

import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.Zstd;
import dev.offload.detection.blockhound.BlockingCallDetector;
import dev.offload.detection.findings.Finding;
import dev.offload.support.App;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.autoconfigure.AutoConfigurationPackage;
import org.springframework.core.io.ClassPathResource;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.ResponseBody;
import reactor.core.publisher.Mono;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;
import reactor.netty.resources.LoopResources;

/** Each request is the first to use its library in this JVM. The build runs it once under each detector. */
class OneTimeLoadingTest {
    private static final String ROUTE = "spring.cloud.gateway.server.webflux.routes[0].";

    private static DisposableServer upstream;
    private static App app;

    @BeforeAll
    static void start() {
        upstream = HttpServer.create()
                .runOn(LoopResources.create("upstream"))
                .host("127.0.0.1")
                .handle((request, response) -> response.sendString(Mono.just("balanced")))
                .bindNow();
        app = App.webFlux(Pages.class)
                .properties(
                        "spring.profiles.active=dev",
                        "spring.cloud.compatibility-verifier.enabled=false",
                        "spring.cloud.discovery.client.simple.instances.stock[0].uri=http://127.0.0.1:"
                                + upstream.port(),
                        ROUTE + "id=stock",
                        ROUTE + "uri=lb://stock",
                        ROUTE + "predicates[0]=Path=/stock")
                .start();
    }

    @AfterAll
    static void stop() {
        app.close();
        upstream.disposeNow();
    }

    @ParameterizedTest
    @CsvSource({
        "/v3/api-docs, /compressed",
        "/v3/api-docs/swagger-config, configUrl",
        "/swagger-ui/index.html, Swagger UI",
        "/swagger-ui/swagger-initializer.js, /v3/api-docs",
        "/swagger-ui/swagger-ui-bundle.js, SwaggerUIBundle",
        "/webjars/swagger-ui/index.css, html",
        "/stock, balanced",
        "/page, Goodbye",
        "/compressed, true"
    })
    void aLibrarysLoadingIsAllowed(String path, String text) {
        List<Finding> before = findings();

        String body = app.get(path).body();

        assertThat(findings()).isEqualTo(before);
        assertThat(body).contains(text);
    }

    @Test
    void theApplicationsOwnReadFromAJarIsAFinding() {
        app.get("/manifest");

        assertThat(findings()).extracting(Finding::handler).contains("Pages#manifest");
    }

    private static List<Finding> findings() {
        BlockingCallDetector detector = app.bean(BlockingCallDetector.class);
        detector.flush();
        return detector.report().findings();
    }

    @Controller
    @AutoConfigurationPackage
    static class Pages {
        @GetMapping("/page")
        String page() {
            return "page";
        }

        @GetMapping("/compressed")
        @ResponseBody
        boolean compressed() {
            return Zstd.compress(new byte[1000]).length < 1000;
        }

        @GetMapping("/manifest")
        @ResponseBody
        byte[] manifest() throws IOException {
            try (InputStream in = new ClassPathResource("META-INF/MANIFEST.MF").getInputStream()) {
                return in.readAllBytes();
            }
        }
    }
}
