package dev.offload.detection.watchdog;

import static dev.offload.detection.watchdog.Stalls.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.stalls.Stalling;
import dev.offload.support.App;
import io.netty.channel.DefaultEventLoopGroup;
import io.netty.channel.EventLoopGroup;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.net.URI;
import java.time.Duration;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.context.annotation.Bean;
import org.springframework.http.client.ReactorResourceFactory;
import org.springframework.http.client.reactive.ReactorClientHttpConnector;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.netty.http.HttpResources;
import reactor.netty.http.client.HttpClient;
import reactor.netty.resources.LoopResources;

/** Each kind of loop is blocked in turn. Lazy initialisation is on, as the harder case. */
class LoopDiscoveryIT {

    private static final LoopResources BUILT = LoopResources.create("built", 1, true);
    private static final LoopResources DECLARED = LoopResources.create("declared", 1, true);

    private static App app;
    private static Stalling handlers;

    @BeforeAll
    static void start() {
        app = App.webFlux(Stalling.class, Loops.class)
                .properties("spring.main.lazy-initialization=true")
                .start();
        handlers = app.bean(Stalling.class);
    }

    @AfterAll
    static void stop() {
        app.close();
        BUILT.dispose();
        DECLARED.dispose();
    }

    @Test
    void findsCustomServerLoopsThatAcceptOnAnotherGroup() throws Exception {
        assertThat(groupOf("Stalling#await", app.getAsync("/await"))).matches("custom-(epoll|kqueue|nio)");
        eventually().until(() -> app.get("/actuator/prometheus").body().contains("culprit=\"Stalling#await\""));
    }

    @Test
    void namesTheMappingCodeAfterAClientCallOnTheSharedLoops() throws Exception {
        WebClient client = app.bean(WebClient.Builder.class).build();

        assertThat(groupOfMapping(client)).startsWith("custom-");
    }

    @Test
    void findsTheOwnLoopsOfAClientFromBootsBuilderOnNio() throws Exception {
        WebClient client = app.bean(WebClient.Builder.class)
                .clientConnector(
                        new ReactorClientHttpConnector(HttpClient.create().runOn(BUILT, false)))
                .build();

        assertThat(groupOfMapping(client)).isEqualTo("built-nio");
    }

    @Test
    void findsTheOwnLoopsOfAClientBeanAndKeepsItsSettings() throws Exception {
        WebClient client = app.bean(WebClient.class);

        assertThat(groupOfMapping(client)).startsWith("declared-");
        client.mutate()
                .defaultHeaders(headers -> assertThat(headers.getFirst("X-Own")).isEqualTo("kept"));
    }

    @Test
    void findsTheGlobalLoopsOfAStaticClient() throws Exception {
        assertThat(groupOfMapping(WebClient.create())).startsWith("reactor-http-");
    }

    @Test
    void findsTheGlobalLoopsOfAStaticClientOnNio() throws Exception {
        WebClient client = WebClient.builder()
                .clientConnector(
                        new ReactorClientHttpConnector(HttpClient.create().runOn(HttpResources.get(), false)))
                .build();

        assertThat(groupOfMapping(client)).isEqualTo("reactor-http-nio");
    }

    @Test
    void findsAGroupBeanWhoseLoopBlocksInItsFirstTaskAndStartsNoOtherLoop() throws Exception {
        Future<?> task = app.context().getBean("group", EventLoopGroup.class).submit(handlers::await);

        assertThat(groupOf("Stalling#await", task)).matches("bean-\\d+");
        assertThat(Stalls.threadsNamed("bean-")).hasSize(1);
        assertThat(app.context().containsBean("applicationTaskExecutor")).isTrue();
    }

    @Test
    void findsTheLoopsOfASeparateManagementPort() throws Exception {
        try (App separate = App.webFlux(Loops.class)
                .properties("management.server.port=0", "management.server.address=127.0.0.1")
                .start()) {
            // The management server ignores the application's resources, and takes Reactor Netty's global loops.
            String port = separate.context().getEnvironment().getProperty("local.management.port");
            separate.send(separate.request("/").uri(URI.create("http://127.0.0.1:" + port + "/actuator/health")));

            eventually()
                    .untilAsserted(() -> assertThat(
                                    separate.bean(Watchdog.class).report().groups())
                            .anyMatch(group -> group.name().startsWith("reactor-http-")));
        }
    }

    private static String groupOfMapping(WebClient client) throws Exception {
        String url = "http://127.0.0.1:" + app.port() + "/ok";
        return groupOf("Stalling#mapResponse", handlers.mapResponse(client, url).toFuture());
    }

    private static String groupOf(String culprit, Future<?> blocked) throws Exception {
        try {
            return Stalls.inProgress(app.bean(Watchdog.class), culprit, "wait").group();
        } finally {
            handlers.release.release();
            blocked.get();
            eventually()
                    .until(() -> app.bean(Watchdog.class).report().inProgress().isEmpty());
        }
    }

    static class Loops {

        @Bean
        ReactorResourceFactory resources() {
            ReactorResourceFactory resources = new ReactorResourceFactory();
            resources.setUseGlobalResources(false);
            resources.setLoopResourcesSupplier(() -> LoopResources.create("custom", 1, 2, true));
            resources.setShutdownQuietPeriod(Duration.ZERO);
            return resources;
        }

        @Bean
        WebClient client() {
            return WebClient.builder()
                    .defaultHeader("X-Own", "kept")
                    .clientConnector(
                            new ReactorClientHttpConnector(HttpClient.create().runOn(DECLARED)))
                    .build();
        }

        @Bean(defaultCandidate = false)
        EventLoopGroup group() {
            return new DefaultEventLoopGroup(4, new DefaultThreadFactory("bean", true));
        }
    }
}
