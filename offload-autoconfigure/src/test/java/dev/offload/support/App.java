package dev.offload.support;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Pattern;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.context.annotation.ImportCandidates;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.util.ClassUtils;
import reactor.core.publisher.Hooks;

/** A real application on loopback. It uses only what both Boot generations have, as the tests run on both. */
public final class App implements AutoCloseable {

    public static final Duration DEADLINE = Duration.ofSeconds(30);

    private static final List<ConfigurableApplicationContext> OPEN = new CopyOnWriteArrayList<>();
    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    /** What the test class path could configure, but an application gets only if it asks. */
    public enum Feature {
        SECURITY("Security|UserDetails"),
        JDBC("DataSource|Jdbc|SqlInit|\\.Transaction"),
        JPA("Jpa|Hibernate"),
        TRACING("Tracing|Tracer|Brave"),
        GRAPHQL("GraphQl"),
        RSOCKET("RSocket"),
        TOMCAT("Tomcat");

        private final Pattern configurations;

        Feature(String configurations) {
            this.configurations = Pattern.compile(configurations);
        }
    }

    private final ConfigurableApplicationContext context;

    private App(ConfigurableApplicationContext context) {
        this.context = context;
        OPEN.add(context);
    }

    /** WebFlux on Netty, with the actuator and the given components. */
    public static Builder webFlux(Class<?>... components) {
        // Given the tests' class path, Boot 3 would choose Tomcat.
        String netty =
                "org.springframework.boot.autoconfigure.web.reactive.ReactiveWebServerFactoryConfiguration$EmbeddedNetty";
        Builder builder = new Builder(WebApplicationType.REACTIVE, components);
        return ClassUtils.isPresent(netty, null) ? builder.properties("spring.main.sources=" + netty) : builder;
    }

    public static Builder mvc(Class<?>... components) {
        return new Builder(WebApplicationType.SERVLET, components).with(Feature.TOMCAT);
    }

    public static Builder nonWeb(Class<?>... components) {
        return new Builder(WebApplicationType.NONE, components);
    }

    public ConfigurableApplicationContext context() {
        return context;
    }

    public <T> T bean(Class<T> type) {
        return context.getBean(type);
    }

    public int port() {
        return context.getEnvironment().getRequiredProperty("local.server.port", Integer.class);
    }

    /** {@code headers} are names and values in turn. */
    public HttpRequest.Builder request(String path, String... headers) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port() + path))
                .timeout(DEADLINE);
        return headers.length == 0 ? request : request.headers(headers);
    }

    public HttpResponse<String> get(String path, String... headers) {
        return send(request(path, headers));
    }

    public CompletableFuture<HttpResponse<String>> getAsync(String path, String... headers) {
        return sendAsync(request(path, headers));
    }

    public CompletableFuture<HttpResponse<String>> sendAsync(HttpRequest.Builder request) {
        return CLIENT.sendAsync(request.build(), BodyHandlers.ofString());
    }

    public HttpResponse<String> send(HttpRequest.Builder request) {
        return send(request, BodyHandlers.ofString());
    }

    public <T> HttpResponse<T> send(HttpRequest.Builder request, HttpResponse.BodyHandler<T> body) {
        try {
            return CLIENT.send(request.build(), body);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void close() {
        context.close();
        resetReactor();
    }

    /** Boot leaves automatic propagation on, which would decide the mode of whichever test runs next. */
    private static void resetReactor() {
        OPEN.removeIf(context -> !context.isActive());
        if (OPEN.isEmpty()) {
            Hooks.disableAutomaticContextPropagation();
        }
    }

    public static final class Builder {

        private final SpringApplicationBuilder application;
        private final Set<Feature> absent = EnumSet.allOf(Feature.class);
        private final List<String> arguments = new ArrayList<>();

        private Builder(WebApplicationType type, Class<?>... components) {
            application = new SpringApplicationBuilder(Base.class)
                    .sources(components)
                    .web(type)
                    .registerShutdownHook(false);
        }

        public Builder with(Feature... features) {
            absent.removeAll(Arrays.asList(features));
            return this;
        }

        /** Each as {@code key=value}. */
        public Builder properties(String... properties) {
            Arrays.stream(properties).map(property -> "--" + property).forEach(arguments::add);
            return this;
        }

        public App start() {
            try {
                return run();
            } finally {
                resetReactor();
            }
        }

        private App run() {
            List<String> excluded = ImportCandidates.load(AutoConfiguration.class, null).getCandidates().stream()
                    .filter(name -> name.startsWith("org.springframework."))
                    .filter(name -> name.contains("R2dbc")
                            || absent.stream()
                                    .anyMatch(feature ->
                                            feature.configurations.matcher(name).find()))
                    .toList();
            return new App(application
                    .properties(
                            "server.address=127.0.0.1",
                            "server.port=0",
                            "spring.main.banner-mode=off",
                            "spring.reactor.netty.shutdown-quiet-period=0",
                            "management.endpoints.web.exposure.include=health,prometheus,offload",
                            "spring.autoconfigure.exclude=" + String.join(",", excluded))
                    .run(arguments.toArray(String[]::new)));
        }
    }

    @EnableAutoConfiguration
    static class Base {}
}
