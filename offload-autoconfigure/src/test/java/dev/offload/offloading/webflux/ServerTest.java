package dev.offload.offloading.webflux;

import dev.offload.support.App;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;

/** Tests that share one running server. {@link LimitedPropagationIT} runs them again in the other mode. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class ServerTest {
    App app;

    abstract App.Builder application();

    String propagation() {
        return "auto";
    }

    /** The part of {@code Where.now()} that shows the request's id in code that is not offloaded. */
    String idOnTheLoop() {
        return propagation().equals("auto") ? "/r-1/" : "/null/";
    }

    @BeforeAll
    void start() {
        app = application()
                .properties("spring.reactor.context-propagation=" + propagation())
                .start();
    }

    @AfterAll
    void stop() {
        app.close();
    }
}
