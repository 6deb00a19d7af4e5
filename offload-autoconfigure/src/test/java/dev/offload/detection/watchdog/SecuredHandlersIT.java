package dev.offload.detection.watchdog;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.shop.Shop;
import com.example.shop.Store;
import dev.offload.support.App;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.context.annotation.Bean;
import org.springframework.security.config.web.server.ServerHttpSecurity;
import org.springframework.security.web.server.SecurityWebFilterChain;

/** Spring Security moves a request to a parallel thread before its handler starts, which must not change the fix. */
class SecuredHandlersIT {

    private static App app;
    private static WatchdogLog log;

    @BeforeAll
    static void start() {
        app = App.webFlux(Shop.class, Secured.class).with(App.Feature.SECURITY).start();
        log = new WatchdogLog();
        app.get("/ok");
    }

    @AfterAll
    static void stop() {
        log.close();
        app.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /list    | Orders#list      | Annotate the handler Orders#list with @Blocking
            /prices  | Shop#priceRoutes | Annotate the @Bean method Shop#priceRoutes with @Blocking
            /delayed | Orders#delayed   | This code follows an asynchronous step
            """)
    void onlyTheHandlersOwnStepsCount(String path, String handler, String fix) {
        assertThat(log.awaitDuring(app, path, " for " + handler + ".", app.bean(Store.class)::release))
                .contains("parallel-", fix);
    }

    static class Secured {
        @Bean
        SecurityWebFilterChain security(ServerHttpSecurity http) {
            return http.authorizeExchange(all -> all.anyExchange().permitAll()).build();
        }
    }
}
